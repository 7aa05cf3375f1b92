// The right to decide is given by owners alone, and ends when it is taken away.

import { expect, test } from 'vitest';
import { SHOP_PAGES } from '../../src/console/pages/index.js';
import { ENDPOINTS, endpointNames } from '../../src/contract/index.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { PASSWORD, shopWithLateOrders } from './people.js';
import { send, visitorsOf } from './visitors.js';

const lifetime = suiteLifetime();
const shipwatch = await startShipwatch(lifetime);
const { admin } = shipwatch;
const { visitor, person, holderOf } = visitorsOf(shipwatch, lifetime);

const shop = await shopWithLateOrders(shipwatch, 1);
const secretIn = async (response) => /id="secret">(.+?)</.exec(await response.text())?.[1];
const isLive = (token) =>
  shipwatch
    .as(token)('listShops', {})
    .then(
      () => true,
      () => false,
    );

async function whoMayDecide() {
  const [{ items: people, invitations }, { items: tokens }] = [
    await admin('listPeople', {}),
    await admin('listTokens', {}),
  ];
  const powerful = tokens.filter(({ role, shop }) => role === 'approver' || shop === null);
  return [...[...people, ...invitations].filter(({ rights }) => rights !== 'admin'), ...powerful];
}

test('no route and no form lets an admin or an agent get a decision recorded, or change who may decide', async () => {
  const { workflow_id, statusOf } = await shop.investigate();
  const chase = await shop.agent('startChase', { request_id: 'chase' });
  const deciders = [await person(shop.id, 'owner'), await person(shop.id, 'approver')];
  const colleague = await person(shop.id, 'admin', 'colleague');
  const invitation = await admin('invitePerson', { shop: shop.id, rights: 'owner' });
  const { items: tokens } = await admin('listTokens', { shop: shop.id });
  const approverToken = tokens.find(({ role }) => role === 'approver');
  const ids = [colleague.id, ...deciders.map(({ id }) => id), invitation.id, approverToken.id];
  const wishes = ids.flatMap((id) =>
    ['owner', 'approver'].map((rights) => ({
      ...{ id, rights, role: rights === 'owner' ? 'admin' : 'approver', name: 'puppet', workflow_id },
      ...{
        decision: 'approve',
        approve: 'all',
        shown: workflow_id,
        [workflow_id]: 'N1000',
        [chase.workflow_id]: chase.messages[0].message_id,
      },
    })),
  );
  const shopAdmin = (await admin('createToken', { shop: shop.id, role: 'admin', name: 'shop admin' })).token;
  const browsers = [
    await holderOf(shop.tokens.agent),
    await holderOf(shopAdmin),
    (await person(shop.id, 'admin')).client,
    (await person(undefined, 'admin', 'everywhere')).client,
  ];
  const before = await whoMayDecide();
  // A cancel would end the investigation, and so hide a later way in.
  const isTried = (name) => !name.startsWith('cancel');

  for (const token of [shop.tokens.agent, shopAdmin])
    for (const name of endpointNames().filter((each) => ENDPOINTS[each].method !== 'GET' && isTried(each)))
      for (const wish of wishes) {
        const aimed = name.includes('Chase') ? { ...wish, workflow_id: chase.workflow_id } : wish;
        const input = Object.entries(aimed).filter(([field]) => field in ENDPOINTS[name].input.shape);
        if (input.length === 0 || (name === 'removePerson' && wish.id === colleague.id)) continue;
        const answer = await shipwatch
          .as(token)(name, Object.fromEntries(input))
          .catch(({ code }) => code);
        expect(JSON.stringify(answer), name).not.toContain('"proof"');
      }
  for (const client of browsers)
    for (const { path, actions = {} } of SHOP_PAGES) {
      const address = `/console/${shop.id}${path.replace(':chase_id', chase.workflow_id).replace(/:\w+/, workflow_id)}`;
      expect(await (await client.get(address)).text(), path).not.toContain('proof&quot;');
      const isAboutAccess = path === '/people' || path === '/agents';
      for (const action of Object.keys(actions).filter(isTried))
        for (const wish of isAboutAccess ? wishes : wishes.slice(0, 1))
          if (action !== 'remove' || wish.id !== colleague.id)
            await send(client, `${address}?do=${action}`, wish);
    }

  expect(await whoMayDecide()).toEqual(before);
  expect(await statusOf()).toBe('awaiting_approval');
  expect((await shop.agent('getChase', { workflow_id: chase.workflow_id })).status).toBe('awaiting_approval');
  const link = await secretIn(
    await send(deciders[0].client, `/console/${shop.id}/people?do=invite`, {
      name: 'new',
      rights: 'approver',
    }),
  );
  expect(link).toContain('/join');
});

test('a link dies once whoever made it could not make it again', async () => {
  const [maker, target] = [await person(shop.id, 'admin', 'maker'), await person(shop.id, 'admin', 'target')];
  const link = await secretIn(
    await send(maker.client, `/console/${shop.id}/people?do=reset`, { id: target.id }),
  );
  expect((await maker.client.get(link)).status()).toBe(200);
  await admin('setRights', { id: target.id, rights: 'owner' });
  expect((await maker.client.get(link)).status()).toBe(401);
});

test.each([
  [undefined, false],
  [true, true],
])(
  'the tokens that a person made are listed, and with keep_tokens %s, live on: %s',
  async (keep_tokens, livesOn) => {
    const { client, id } = await person(shop.id, 'admin', `leaver-${livesOn}`);
    const token = await secretIn(
      await send(client, `/console/${shop.id}/agents?do=add`, { name: `bot-${livesOn}` }),
    );
    const page = await (
      await (await holderOf(shipwatch.admin_token)).get(`/console/${shop.id}/people`)
    ).text();
    expect(page).toContain(`may still hold them: bot-${livesOn}`);
    await admin('removePerson', { id, keep_tokens });
    expect(await isLive(token)).toBe(livesOn);
  },
);

test('a new password kills a link for one', async () => {
  const { client, id } = await person(shop.id, 'approver', 'careful');
  const { url } = await admin('resetPassword', { id });
  await send(client, '/console/account?do=password', {
    password: PASSWORD,
    new_password: 'another long one',
  });
  expect((await client.get(url)).status()).toBe(401);
});

test('a form that is held from a lapsed sign-in is offered to its author alone', async () => {
  const [author, other] = [
    await person(shop.id, 'approver', 'author'),
    await person(shop.id, 'approver', 'other'),
  ];
  const address = `/console/${shop.id}/order?id=N1000`;
  const [, _by] = /name="_by" value="(.+?)"/.exec(await (await author.client.get(address)).text());
  const held = JSON.stringify({
    address: `${address}&do=snooze`,
    entries: [
      ['_by', _by],
      ['reason', 'private'],
    ],
  });
  const signIn = async ({ login }) =>
    (await send(await visitor(), '/console/sign-in?do=password', { login, password: PASSWORD, held })).text();
  expect(await signIn(other)).not.toContain('private');
  expect(await signIn(author)).toContain('private');
});

test('one login serves two shops, with the rights of each, and neither can reset it alone', async () => {
  const second = await shipwatch.addShop();
  const { client, login, id } = await person(shop.id, 'admin', 'both');
  const { url } = await admin('invitePerson', { shop: second.id, rights: 'approver', name: 'both' });
  const join = async (new_password) =>
    (await send(await visitor(), `${url}&do=join`, { login, new_password })).status();
  expect([await join('a guess at the password'), await join(PASSWORD)]).toEqual([409, 303]);

  const statusOf = async (shopId, page) => (await client.get(`/console/${shopId}/${page}`)).status();
  expect([
    await statusOf(shop.id, 'people'),
    await statusOf(second.id, 'people'),
    await statusOf(second.id, 'today'),
  ]).toEqual([200, 403, 200]);
  expect(await (await client.get(`/console/${shop.id}/today`)).text()).toContain('Switch shop');
  const owner = await person(shop.id, 'owner', 'first owner');
  expect((await send(owner.client, `/console/${shop.id}/people?do=reset`, { id })).status()).toBe(403);
});
