// What the clients do. Investigations move along the calendar, so that there are new tickets to make until the end.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Shipment } from './check.js';
import { type Call, PATIENCE_MS } from './clients.js';
import { SHOPS } from './desks.js';
import type { Random } from './random.js';

const POLL_MS = 500;
const INVESTIGATIONS_A_DAY = 12;
const ORDERS_A_DAY = 2;
/** So that pages are looked at until the end of a run. */
const CHECKED_SHARE = 0.15;

/** Each is what several people ask for at once. */
const RACES = [
  ['approve', 'approve'],
  ['subset', 'resume'],
  ['subset', 'approve', 'reject'],
  ['approve', 'reject', 'resume'],
  ['approve', 'resume', 'cancel'],
  ['subset', 'cancel'],
  ['reject', 'reject'],
  ['reject', 'resume'],
  ['reject', 'cancel'],
  ['approve'],
  ['cancel', 'cancel'],
  ['cancel'],
];

const SELLERS = ['north', 'south', 'west'];
const CHASED_SHARE = 0.3;

const dateOf = (day: number) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);

/** Every shop gets the same order numbers. */
export async function loadOrders(call: Call, investigations: number, withChases: boolean) {
  const count = (Math.ceil(investigations / INVESTIGATIONS_A_DAY) + 3) * ORDERS_A_DAY;
  for (const shop of SHOPS) {
    const rows = Array.from(
      { length: count },
      (_, n) =>
        `N${1000 + n},paid,${dateOf(Math.floor(n / ORDERS_A_DAY))}T12:00:00Z,sku-${shop},1,${SELLERS[n % SELLERS.length]}`,
    );
    await call(
      shop,
      'importFile',
      {},
      ['order_id,status,paid_at,sku,quantity,fulfiller', ...rows].join('\n'),
    );
    if (withChases)
      for (const name of SELLERS)
        await call(shop, 'setFulfiller', { name, email: `${name}@${shop}.example` });
  }
}

/** Another shop's tokens try this investigation, and read their own shop, where none of it may show. */
function probe(call: Call, shop: string, workflow_id: string, random: Random) {
  const [name, input] = random.pick([
    ['getInvestigation', { workflow_id }],
    ['getInvestigation', { workflow_id, shop }],
    ['getTimeline', { workflow_id }],
    ['decide', { workflow_id, decision: 'approve' }],
    ['resume', { workflow_id }],
    ['cancel', { workflow_id }],
    ['listTickets', { shop }],
    ['listTickets', {}],
    ['listInvestigations', {}],
    ['getEvidence', { order_id: 'N1000' }],
  ]);
  return call(random.pick(SHOPS.filter((other) => other !== shop)), name, input);
}

/**
 * Follows `next_step` until there is nothing to do. A request that was accepted is never sent again, so one that
 * the product loses leaves the investigation stuck.
 */
async function follow(ask, first, isDone: (status: string) => boolean, settle = async (_view) => {}) {
  let view = first;
  let hasResumed = first?.auto_resume;
  // Patience is counted in answers, so that a string of outages does not use it up.
  for (let left = PATIENCE_MS / POLL_MS; view && !isDone(view.status) && left > 0; left--) {
    if (view.status === 'blocked') await settle(view);
    const mustResume = view.status === 'blocked' || (view.status === 'approved' && !hasResumed);
    hasResumed ||= mustResume;
    if (!mustResume) await sleep(POLL_MS);
    const next = view.status === 'unverified' ? 'verifyInvestigation' : 'getInvestigation';
    view = await ask(mustResume ? 'resume' : next);
  }
  return view;
}

/** What the investigations of a run share. */
export interface World {
  shipments: Shipment[];
  /** Whether people also snooze orders, settle tickets and undo imports. */
  harsh?: boolean;
  withChases: boolean;
  isOnDesk: (shop: string, orderId: string) => boolean;
  /** A shop's imports take turns, so that an undo takes back the import that was meant. */
  imports: Record<string, Promise<unknown>>;
}

function inTurn({ imports }: World, shop: string, work: () => Promise<unknown>) {
  imports[shop] = (imports[shop] ?? Promise.resolve()).then(work);
  return imports[shop];
}

const hasEnded = (status) => ['completed', 'rejected', 'cancelled', 'expired', 'failed'].includes(status);

const CHASE_CALLS = { resume: 'resumeChase', getInvestigation: 'getChase' };

/** One chase, from its start to its end. Others name the same orders at the same time. */
async function chase(call: Call, shop: string, request_id: string, order_ids: string[], random: Random) {
  const started = await call(shop, 'startChase', {
    request_id,
    order_ids: order_ids.filter((id) => !id.endsWith('-copy')),
  });
  const ask = (name: string, input = {}) =>
    call(shop, CHASE_CALLS[name] ?? name, { workflow_id: started.workflow_id, ...input });
  const drafted = await follow(ask, started, (status) => status !== 'investigating');
  if (drafted?.status !== 'awaiting_approval') return;
  const moves = {
    approve: () => ask('decideChase', { decision: 'approve' }),
    subset: () =>
      ask('decideChase', { decision: 'approve', message_ids: [random.pick(drafted.messages).message_id] }),
    reject: () => ask('decideChase', { decision: 'reject' }),
    resume: () => ask('resume'),
    cancel: () => ask('cancelChase'),
  };
  await Promise.all(random.pick(RACES).map((move) => sleep(random.below(400)).then(moves[move])));

  /** A person who is asked about a message in doubt first presses "Try again", which must not send it. */
  async function settle({ messages }) {
    await ask('resume');
    for (const { message_id } of messages.filter(({ outcome }) => outcome === 'unknown'))
      await call(shop, 'markMessageSent', { message_id });
  }
  await follow(ask, await ask('getChase'), hasEnded, settle);
  if (random.chance(0.3))
    await call(shop, 'recordAnswer', { order_id: drafted.messages[0].order_ids[0], answer: 'shipped' });
}

/** One investigation, from its start to its end. */
export async function investigate(call: Call, n: number, random: Random, world: World) {
  const { shipments, harsh } = world;
  const shop = SHOPS[n % SHOPS.length];
  const day = Math.floor(n / INVESTIGATIONS_A_DAY) + random.below(2);
  const request = {
    // Every shop uses the same request ids.
    request_id: `r${Math.floor(n / SHOPS.length)}`,
    paid_from: dateOf(day),
    paid_to: dateOf(day + random.below(2)),
    auto_resume: random.chance(0.5),
  };
  const starts = Array.from({ length: random.chance(0.2) ? 2 : 1 }, () =>
    call(shop, 'startInvestigation', request),
  );
  const [started] = await Promise.all(starts);
  const ask = (name: string, input = {}) => call(shop, name, { workflow_id: started.workflow_id, ...input });
  const reported = await follow(ask, started, (status) => status !== 'investigating');
  if (reported?.status !== 'awaiting_approval') return;

  const orderIds: string[] = reported.report.items.map(({ order_id }) => order_id);
  if (random.chance(0.25)) await probe(call, shop, started.workflow_id, random);
  if (random.chance(0.06)) {
    const order_id = random.pick(orderIds);
    if (await inTurn(world, shop, () => call(shop, 'importFile', {}, `order_id,status\n${order_id},shipped`)))
      shipments.push({ shop_id: shop, order_id, at: Date.now() });
  }
  if (harsh && random.chance(0.03)) {
    const order_id = random.pick(orderIds);
    if (await call(shop, 'snoozeOrder', { order_id, until: '2099-01-01', reason: 'agreed' }))
      shipments.push({ shop_id: shop, order_id, at: Date.now() });
  }
  if (harsh && random.chance(0.03)) {
    const order_id = `${random.pick(orderIds)}-copy`;
    // A report may take it in before the undo, and then it rightly gets a ticket or none.
    shipments.push({ shop_id: shop, order_id, at: Number.MAX_SAFE_INTEGER });
    const mistake = `order_id,status,paid_at\n${order_id},paid,${request.paid_from}T13:00:00Z`;
    await inTurn(world, shop, () =>
      call(shop, 'importFile', {}, mistake).then(() => call(shop, 'undoImport', {})),
    );
  }
  const chased =
    world.withChases &&
    random.chance(CHASED_SHARE) &&
    chase(call, shop, request.request_id, orderIds, random);
  const subset = random.shuffle(orderIds).slice(0, 1 + random.below(orderIds.length - 1));
  const moves = {
    approve: () => ask('decide', { decision: 'approve' }),
    subset: () => ask('decide', { decision: 'approve', order_ids: subset }),
    reject: () => ask('decide', { decision: 'reject' }),
    resume: () => ask('resume'),
    cancel: () => ask('cancel'),
  };
  await Promise.all(random.pick(RACES).map((move) => sleep(random.below(400)).then(moves[move])));
  async function settle({ tickets }) {
    // A webhook's ticket in doubt is not sent again once its order has shipped, so only a person can settle it.
    const isForPerson = ({ outcome, reason }) =>
      outcome === 'unknown' && (harsh || reason === 'doubt_outlived');
    for (const { order_id } of tickets.filter(isForPerson))
      await call(shop, 'settleTicket', { order_id, on_desk: world.isOnDesk(shop, order_id) });
  }

  const ended = await follow(ask, await ask('getInvestigation'), hasEnded, settle);
  if (ended?.status === 'completed' && shop !== 'webhook' && random.chance(CHECKED_SHARE))
    await follow(ask, await ask('verifyInvestigation'), hasEnded);
  await chased;
}
