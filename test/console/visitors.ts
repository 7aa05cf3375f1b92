// People at the console, as plain requests with cookies. It is much quicker than a browser.

import { type APIRequestContext, request } from 'playwright';
import { expect } from 'vitest';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import type { Shipwatch } from '../support/harness.js';
import { paidOrders } from '../support/harness.js';
import { csrfIn, PASSWORD } from './people.js';

export async function send(
  client: APIRequestContext,
  address: string,
  fields: object,
  from = '/console/sign-in',
) {
  const _csrf = csrfIn(await (await client.get(from)).text());
  const file = { name: 'orders.csv', mimeType: 'text/csv', buffer: Buffer.from(paidOrders(1)) };
  const body = address.includes('do=upload')
    ? { multipart: { _csrf, file } }
    : { form: { _csrf, ...fields } };
  const answer = await client.post(address, { ...body, maxRedirects: 0 });
  // A refusal, or a new link, is on the page that the redirect leads to.
  const { location = '' } = answer.headers();
  return /[?&]sent=/.test(location) ? client.get(location, { maxRedirects: 0 }) : answer;
}

export function visitorsOf(shipwatch: Shipwatch, lifetime: Lifetime) {
  const { admin } = shipwatch;
  async function visitor() {
    const client = await request.newContext({ baseURL: shipwatch.url });
    lifetime.onStop(() => client.dispose());
    return client;
  }

  async function person(
    shop: string | undefined,
    rights: 'owner' | 'admin' | 'approver',
    name: string = rights,
  ) {
    const client = await visitor();
    const { url } = await admin('invitePerson', { shop, rights, name });
    const login = `${name}@${shop}.test`;
    expect((await send(client, `${url}&do=join`, { login, new_password: PASSWORD })).status()).toBe(303);
    const { id } = (await admin('listPeople', { shop })).items.find((each) => each.name === name);
    return { client, id, login };
  }

  async function holderOf(token: string) {
    const client = await visitor();
    await send(client, '/console/sign-in?do=token', { token });
    return client;
  }

  return { visitor, person, holderOf };
}
