// Every page and every form, as each role, from another shop, and signed out.
import type { APIRequestContext } from 'playwright';
import { expect, test } from 'vitest';
import { SHOP_PAGES } from '../../src/console/pages/index.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { PASSWORD, shopWithLateOrders } from './people.js';
import { send, visitorsOf } from './visitors.js';

const lifetime = suiteLifetime();
const shipwatch = await startShipwatch(lifetime);
const { admin } = shipwatch;

const EVERYONE = ['agent', 'approver', 'admin', 'owner'];
const PEOPLE = ['approver', 'admin', 'owner'];
const ADMINS = ['admin', 'owner'];
const DECIDERS = ['approver', 'owner'];

/** Who may read each page, and then who may send each of its forms. */
const ALLOWED: Record<string, [string[], Record<string, string[]>?]> = {
  '/today': [EVERYONE],
  '/orders': [EVERYONE],
  '/orders/export': [EVERYONE],
  '/due-soon': [EVERYONE],
  '/left-out': [EVERYONE, { method: ADMINS }],
  '/order': [EVERYONE, { snooze: PEOPLE, wake: PEOPLE, answer: PEOPLE }],
  '/investigations': [
    EVERYONE,
    {
      settle: DECIDERS,
      investigate: ['agent', ...ADMINS],
      start: ['agent', ...ADMINS],
      chase: ['agent', ...ADMINS],
    },
  ],
  '/investigations/:workflow_id': [
    EVERYONE,
    { arrange: EVERYONE, decide: DECIDERS, resume: EVERYONE, cancel: EVERYONE, verify: EVERYONE },
  ],
  '/investigations/:workflow_id/report': [EVERYONE],
  '/investigations/:workflow_id/signal': [DECIDERS],
  '/screenshots/:id': [EVERYONE],
  '/sweeps': [EVERYONE],
  '/chases/:chase_id': [
    EVERYONE,
    { arrange: EVERYONE, decide: DECIDERS, resume: EVERYONE, cancel: EVERYONE },
  ],
  '/chases/:chase_id/signal': [DECIDERS],
  '/messages': [EVERYONE, { sent: PEOPLE, revoke: PEOPLE }],
  '/worklist': [EVERYONE],
  '/customers': [EVERYONE, { mark: PEOPLE }],
  '/customers/export': [EVERYONE],
  '/fulfillers': [EVERYONE],
  '/fulfiller': [EVERYONE, { contact: ADMINS }],
  '/results': [EVERYONE],
  '/results/export': [EVERYONE],
  '/figure': [EVERYONE],
  '/tickets/export': [EVERYONE],
  '/sweeps/:sweep_id': [EVERYONE, { arrange: EVERYONE, decide: DECIDERS, resume: EVERYONE }],
  '/tickets': [EVERYONE, { change: PEOPLE }],
  '/ticket': [EVERYONE, { answer: PEOPLE, assign: PEOPLE, note: EVERYONE, close: PEOPLE, reopen: PEOPLE }],
  '/trends': [EVERYONE],
  '/import': [EVERYONE, { upload: ADMINS, undo: ADMINS }],
  '/import/:upload_id': [
    ADMINS,
    {
      map: ADMINS,
      answer: ADMINS,
      replace: ADMINS,
      saved: ADMINS,
      date: ADMINS,
      load: ADMINS,
      discard: ADMINS,
    },
  ],
  '/settings': [EVERYONE, { adopt: ADMINS, save: ADMINS, removeShop: ['every shop'] }],
  '/schedule': [EVERYONE, { add: ADMINS, pause: ADMINS, remove: ADMINS }],
  '/connections': [ADMINS, { test: ADMINS, remove: ADMINS }],
  '/connections/:name': [ADMINS, { save: ADMINS }],
  '/people': [ADMINS, { invite: ADMINS, reset: ADMINS, rights: ADMINS, remove: ADMINS, withdraw: ADMINS }],
  '/agents': [ADMINS, { add: ADMINS, revoke: ADMINS }],
};

const { visitor, person, holderOf } = visitorsOf(shipwatch, lifetime);

const shop = await shopWithLateOrders(shipwatch, 1);
const { sweep_id, investigations } = await shop.agent('startSweep', { request_id: 'morning' });
const { workflow_id } = investigations[0];
await shop.approver('decide', { workflow_id, decision: 'approve' });
const stranger = await person((await shipwatch.addShop()).id, 'owner');

/** The status of each page and form under a shop's address. Most forms are sent too bare to change anything. */
async function tryEverything(client: APIRequestContext, shopId = shop.id) {
  const { workflow_id: chase_id } = await shop.agent('startChase', { request_id: 'chase' });
  const ids = { chase_id, workflow_id, sweep_id, id: 'none', upload_id: 'none', name: 'none' };
  const fields = { decision: 'reject', reject: 'all', shown: workflow_id, order_id: 'N1000' };
  const statuses = new Map<string, number>();
  for (const { path, actions = {} } of SHOP_PAGES) {
    const address = `/console/${shopId}${path.replace(/:(\w+)/, (_, name) => ids[name])}?id=N1000`;
    statuses.set(path, (await client.get(address, { maxRedirects: 0 })).status());
    for (const action of Object.keys(actions))
      statuses.set(`${path} ${action}`, (await send(client, `${address}&do=${action}`, fields)).status());
  }
  return statuses;
}

const RULES = new Map(
  Object.entries(ALLOWED).flatMap(([path, [readers, forms = {}]]) => [
    [path, readers] as const,
    ...Object.entries(forms).map(([action, senders]) => [`${path} ${action}`, senders] as const),
  ]),
);

test.each([
  ['agent', 'token', () => holderOf(shop.tokens.agent)],
  ['approver', 'token', () => holderOf(shop.tokens.approver)],
  ['admin', 'token', () => holderOf(shipwatch.admin_token)],
  ...PEOPLE.map((rights) => [rights, 'password', async () => (await person(shop.id, rights)).client]),
])('an %s with a %s is refused exactly what that role may not do', async (role, how, signIn) => {
  const statuses = await tryEverything(await signIn());
  expect([...statuses.keys()].sort()).toEqual([...RULES.keys()].sort());
  const refused = [...statuses].flatMap(([name, status]) => (status === 403 ? name : []));
  expect(refused.sort()).toEqual(
    [...RULES]
      .flatMap(([name, roles]) =>
        roles.includes(role) || (roles.includes('every shop') && role === 'admin' && how === 'token')
          ? []
          : name,
      )
      .sort(),
  );
  expect([...statuses].filter(([, status]) => status >= 500)).toEqual([]);
});

test("another shop's owner is refused everything, and finds none of its records under their own address", async () => {
  expect(new Set((await tryEverything(stranger.client)).values())).toEqual(new Set([403]));
  const own = (await admin('listPeople', {})).items.find(({ id }) => id === stranger.id).shop;
  const statuses = [...(await tryEverything(stranger.client, own))];
  const aboutRecords = statuses.filter(([name]) => /:|^\/(order|ticket)( |$)/.test(name));
  expect(new Set(aboutRecords.map(([, status]) => status))).toEqual(new Set([404]));

  const colleague = await person(shop.id, 'approver', 'target');
  const { id: invitation } = await admin('invitePerson', { shop: shop.id, rights: 'admin', name: 'invited' });
  const [{ id: token }] = (await admin('listTokens', { shop: shop.id })).items;
  for (const [form, id] of [
    ...['reset', 'rights', 'remove'].map((action) => [`people?do=${action}`, colleague.id]),
    ['people?do=withdraw', invitation],
    ['agents?do=revoke', token],
  ])
    expect(
      (await send(stranger.client, `/console/${own}/${form}`, { id, rights: 'owner' })).status(),
      form,
    ).toBe(404);
  expect(
    (await send(stranger.client, '/console/shops?do=add', { name: 'more', time_zone: 'UTC' })).status(),
  ).toBe(403);
});

test('whoever is signed out is sent to sign in, from every page and form', async () => {
  expect(new Set((await tryEverything(await visitor())).values())).toEqual(new Set([303]));
});

test('a held file is for whoever uploaded it', async () => {
  const [uploader, other] = [
    await person(shop.id, 'admin', 'uploader'),
    await holderOf(shipwatch.admin_token),
  ];
  const { location } = (await send(uploader.client, `/console/${shop.id}/import?do=upload`, {})).headers();
  expect([(await uploader.client.get(location)).status(), (await other.get(location)).status()]).toEqual([
    200, 404,
  ]);
});

test("a change of rights holds at once, and voids that person's proofs; a removal ends their sign-in and links", async () => {
  const late = await shopWithLateOrders(shipwatch, 1);
  const { workflow_id, console_url, statusOf } = await late.investigate();
  const { client, id, login } = await person(late.id, 'owner');
  const signal = /<pre>(\{.+?\})<\/pre>/.exec(await (await client.get(`${console_url}/signal`)).text())[1];
  await admin('setRights', { id, rights: 'admin' });
  expect((await client.get(`${console_url}/signal`)).status()).toBe(403);
  await shipwatch.temporal.workflow
    .getHandle(workflow_id)
    .signal('decide', JSON.parse(signal.replaceAll('&quot;', '"')));
  await expect
    .poll(async () => (await admin('getTimeline', { workflow_id })).items.at(-1).action)
    .toBe('signal_ignored');
  expect(await statusOf()).toBe('awaiting_approval');

  const people = `/console/${late.id}/people`;
  expect((await send(client, `${people}?do=remove`, { id })).status()).toBe(403);
  const invited = await (
    await send(client, `${people}?do=invite`, { name: 'friend', rights: 'admin' })
  ).text();
  const [, link] = /id="secret">(.+?)</.exec(invited);
  expect((await client.get(link)).status()).toBe(200);
  await admin('removePerson', { id });
  expect((await client.get(people)).url()).toContain('/sign-in');
  expect((await client.get(link)).status()).toBe(401);
  expect((await send(client, '/console/sign-in?do=password', { login, password: PASSWORD })).status()).toBe(
    401,
  );
});

test('ten wrong passwords lock a login, even sent at once, and a link for a new password opens it', async () => {
  const { client: earlier, id, login } = await person(shop.id, 'approver', 'forgetful');
  const client = await visitor();
  await client.get('/console/sign-in');
  const signIn = async (password: string) =>
    (await send(client, '/console/sign-in?do=password', { login, password })).status();
  const statuses = await Promise.all(Array.from({ length: 13 }, (_, guess) => signIn(`guess ${guess}`)));
  expect(statuses.sort()).toEqual([...Array(10).fill(401), 429, 429, 429]);
  expect(await signIn(PASSWORD)).toBe(429);

  const { url } = await admin('resetPassword', { id });
  const choose = async (form: object) => (await send(client, `${url}&do=join`, form)).status();
  expect(await choose({ login, new_password: 'short' })).toBe(422);
  expect(await choose({ login: stranger.login, new_password: 'a new long one' })).toBe(409);
  expect(await choose({ login, new_password: 'a new long one' })).toBe(303);
  expect(await choose({ login, new_password: 'a second use of it' })).toBe(401);
  expect([await signIn(PASSWORD), await signIn('a new long one')]).toEqual([401, 303]);
  expect((await earlier.get('/console')).url()).toContain('/sign-in');

  const change = async (password: string) =>
    (await send(client, '/console/account?do=password', { password, new_password: PASSWORD })).status();
  expect([
    await change('not the present one'),
    await change('a new long one'),
    await signIn(PASSWORD),
  ]).toEqual([401, 303, 303]);
});

// Last, since it locks out this address.
test('fifty failures lock an address, whichever tokens or links they tried', async () => {
  const client = await visitor();
  const statuses: number[] = [];
  while (statuses.at(-1) !== 429 && statuses.length < 52)
    statuses.push(
      (await send(client, '/console/sign-in?do=token', { token: `sw_${statuses.length}` })).status(),
    );
  expect(statuses.at(-1)).toBe(429);
  expect((await send(client, '/console/sign-in?do=token', { token: shop.tokens.agent })).status()).toBe(429);
});
