// Takes a running shipwatch down every path of every workflow, and puts rows in every table.
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { request } from 'playwright';
import { type Client, createClient } from '../../src/client/client.js';
import type { LocalServer } from '../../src/domain/shops/access.js';
import { untilDone } from '../../src/notebook/contract.js';
import { until } from '../chaos/processes.js';
import { NOTEBOOK } from '../notebook/stand-in.js';

export function actorsOf({ url, admin_token, shops }: LocalServer, shop: string) {
  const as = (token: string): Client => createClient(() => ({ url, token }));
  const [admin, agent, approver] = [admin_token, shops[shop].agent_token, shops[shop].approver_token].map(as);

  /** Starts an investigation, and gives the moves that can be made on it. */
  async function investigate(request_id: string, request = {}) {
    const { workflow_id } = await agent('startInvestigation', { request_id, ...request });
    const statusNow = async () => (await agent('getInvestigation', { workflow_id })).status;
    return {
      approve: (order_ids?: string[]) => approver('decide', { workflow_id, decision: 'approve', order_ids }),
      reject: () => approver('decide', { workflow_id, decision: 'reject', note: 'They ship today.' }),
      ask: (name: 'resume' | 'cancel' | 'verifyInvestigation') => agent(name, { workflow_id }),
      async reaches(status: string) {
        await until(async () => (await statusNow()) === status);
        assert.equal(await statusNow(), status, `"${request_id}" took another path`);
      },
      workflow_id,
    };
  }
  return { admin, agent, approver, investigate };
}

/** Needs timers of seconds. Shop B has notices. */
export async function runOutOfTime(server: LocalServer) {
  const reminded = await actorsOf(server, 'B').investigate('expired-after-a-reminder');
  const unused = await actorsOf(server, 'A').investigate('approval-never-used');
  await unused.approve();
  await Promise.all([reminded.reaches('expired'), unused.reaches('expired')]);
}

/** Shop A has the built-in desk. */
export async function decideEveryWay(
  server: LocalServer,
  signal: (id: string, name: string) => Promise<void>,
) {
  const { investigate } = actorsOf(server, 'A');
  await (await investigate('nothing-overdue', { paid_on: '2001-01-01' })).reaches('no_action');
  await (await investigate('rejected')).reject();
  await (await investigate('cancelled')).ask('cancel');
  await investigate('still-waiting');
  await (await investigate('approved-and-waiting')).approve();

  const approved = await investigate('approved-in-part');
  // Both are ignored: one is early, and the other has no data.
  for (const name of ['resume', 'decide']) await signal(approved.workflow_id, name);
  await approved.approve(['A1001', 'A1002']);
  await approved.ask('resume');
  await approved.reaches('completed');
  await approved.ask('verifyInvestigation');
}

/** Shop B has a webhook for a desk. */
export async function getBlocked(server: LocalServer, proxy) {
  const blocked = await actorsOf(server, 'B').investigate('blocked-then-resumed', { auto_resume: true });
  const match = ({ body }) => body.includes('ticket.opened');
  proxy.inject({ kind: 'answer', status: 401 }, { match });
  proxy.inject({ kind: 'drop_reply' }, { match });
  await blocked.approve();
  await blocked.reaches('blocked');
  await blocked.ask('resume');
  await blocked.reaches('completed');
}

/** The shop `live` has a live source, and notices. */
export async function syncAndSweep(server: LocalServer) {
  const { admin } = actorsOf(server, 'A');
  const shop = 'live';
  await admin('addShop', { id: shop, time_zone: 'UTC' });
  assert.equal((await admin('syncShop', { shop })).status, 'done');
  assert.equal((await admin('startSweep', { shop, request_id: 'sweep' })).investigations.length, 1);
  await admin('addSchedule', { shop, name: 'yearly', cron: '0 8 1 1 *' });
}

export async function useTheRest(server: LocalServer) {
  const { admin, agent } = actorsOf(server, 'A');
  const stream = Readable.from([Buffer.from('ref,status\nA2001,shipped\nA1001,shipped')]);
  await admin('importFile', { shop: 'A', map: ['order_id=ref'], save_mapping: 'erp' }, { file: { stream } });
  await agent('createConsoleLink', {});
  await agent('saveSession', {
    site: 'erp',
    state: { cookies: [{ name: 'user', value: 'clerk', domain: '127.0.0.1' }] },
  });
  // A check that fails leaves a screenshot.
  await agent('assertPageContains', { site: 'erp', path: '/', text: 'Shipped', timeout_seconds: 2 });
  await untilDone('question', (request_id) =>
    agent('askNotebook', { request_id, notebook_id: NOTEBOOK, question: 'Who lifts a hold?' }),
  );
}

/** Shop A has tickets on the built-in desk by now. */
export async function workAsATeam(server: LocalServer) {
  const { admin } = actorsOf(server, 'A');
  await admin('closeTicket', { shop: 'A', order_id: 'A1002', cause: 'overlooked', note: 'It leaves today.' });
  assert.equal((await admin('testConnection', { shop: 'B', name: 'notice-1' })).result, 'works');
  await admin('invitePerson', { shop: 'A', rights: 'approver' });

  // Only the console takes a password, or holds a file.
  const browser = await request.newContext({ baseURL: server.url });
  const csrfOf = async (page: string) =>
    /name="_csrf" value="(.+?)"/.exec(await (await browser.get(page)).text())[1];
  const send = async (page: string, action: string, fields: object) =>
    browser.post(page, {
      params: { ...Object.fromEntries(new URL(page, server.url).searchParams), do: action },
      form: { _csrf: await csrfOf(page), ...fields },
    });
  await send('/console/sign-in', 'password', { login: 'nobody', password: 'a wrong password' });
  const { url } = await admin('invitePerson', { rights: 'owner', name: 'Owner' });
  await send(url, 'join', { login: 'owner', new_password: 'the password of a recorded release' });
  const file = { name: 'orders.csv', mimeType: 'text/csv', buffer: Buffer.from('Ref,Stage\nK1,Packing') };
  await browser.post('/console/A/import?do=upload', {
    multipart: { _csrf: await csrfOf('/console/A/import'), file },
  });
  await browser.dispose();
}

export async function chaseAndAnswer(server: LocalServer) {
  const { admin, approver } = actorsOf(server, 'tour');
  const shop = 'tour';
  const { workflow_id } = await admin('startChase', { shop, request_id: 'chase' });
  const { messages } = await approver('decideChase', { workflow_id, decision: 'approve' });
  const [{ message_id, fulfiller, order_ids }] = messages;
  await approver('markMessageSent', { message_id });
  await approver('recordAnswer', {
    order_id: order_ids[0],
    fulfiller,
    answer: 'cannot_ship',
    reason: 'Sold out',
  });
  await approver('markCustomersTold', { order_ids });
  const values = {
    host: 'mail.example.com',
    from: 'shop@example.com',
    user: 'shop',
    password: 'of a recorded release',
  };
  await admin('setConnection', { shop, name: 'mail', values });
}
