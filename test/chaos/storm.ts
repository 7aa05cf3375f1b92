// One run: starts a system, works it while killing its parts, lets it settle, and collects the evidence.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import type { Evidence } from './check.js';
import { type Call, openClients } from './clients.js';
import { copyProduct, type Guard } from './copy.js';
import { DESK_FAULTS, MAIL_FAULT, startDesks } from './desks.js';
import { until, watchChromium } from './processes.js';
import { type Random, randomOf } from './random.js';
import { POWER_CUT, type System, startEmbedded, startScaleOut } from './systems.js';
import { investigate, loadOrders, type World } from './workload.js';

export interface StormOptions {
  seed: number;
  investigations: number;
  embedded: boolean;
  /** How many investigations start before the page check, which costs more than all the rest, is turned off. */
  pageChecks: number;
  guard?: Guard;
  /** So many power cuts, in place of the other blows. */
  powerCuts?: number;
  uid?: number;
  harsh?: boolean;
  /** A built checkout of an earlier release, which runs the first half. Its client is used throughout. */
  upgradeFrom?: string;
}

const AT_ONCE = 32;
const INVESTIGATIONS_A_KILL = 50;
const SETTLE_WITHIN_MS = 60_000;

const CHROMIUM = 'Chromium killed';

/** Gives each blow the number of the investigation that it comes before. */
function spread(from: number, to: number, blows: string[]) {
  const gap = (to - from) / (blows.length + 1);
  return blows.map((kind, place): [number, string] => [from + Math.floor((place + 1) * gap), kind]);
}

/** Whole shuffled rounds of blows. */
function killsBetween(from: number, to: number, kinds: string[], random: Random) {
  const rounds = Math.ceil((to - from) / INVESTIGATIONS_A_KILL / kinds.length);
  return spread(from, to, Array.from({ length: rounds }, () => random.shuffle(kinds)).flat());
}

/** Workers read their settings as they start, so this kills them all. */
async function endPageChecks({ processes }: System, folder: string) {
  const path = join(folder, 'shipwatch.yaml');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), verify_tickets: false }));
  await Promise.all(processes.filter(({ name }) => !name.startsWith('api')).map(({ kill }) => kill()));
}

/** Gives the workflows that still run, once none does and no ticket is in doubt, or once time is up. */
async function settle(system: System, namespace: string) {
  const connection = await Connection.connect({ address: system.temporalAddress() });
  const temporal = new Client({ connection, namespace });
  const headers = { authorization: `Bearer ${system.adminToken}` };
  let running: string[] = [];
  await until(async () => {
    await sleep(500);
    running = [];
    for await (const { workflowId } of temporal.workflow.list({
      query: 'ExecutionStatus = "Running" AND WorkflowType != "followTickets"',
    }))
      running.push(workflowId);
    const metrics = await (await fetch(`${system.url()}/metrics`, { headers })).text();
    return running.length === 0 && !/^shipwatch_tickets_in_doubt\{/m.test(metrics);
  }, SETTLE_WITHIN_MS).finally(() => connection.close());
  return running;
}

/** Runs the investigations, many at once. `before` may hold up the next ones, but not those under way. */
async function work(
  call: Call,
  { seed, investigations }: StormOptions,
  world: World,
  before: (n: number) => Promise<void>,
) {
  let next = 0;
  let gate = Promise.resolve();
  const lane = async () => {
    while (next < investigations) {
      const n = next++;
      gate = gate.then(() => before(n));
      await gate;
      await investigate(call, n, randomOf(seed, `investigation ${n}`), world);
    }
  };
  await Promise.all(Array.from({ length: Math.min(AT_ONCE, Math.ceil(investigations / 4)) }, lane));
}

export async function storm(options: StormOptions, folder: string, lifetime: Lifetime) {
  const { seed, investigations, embedded, harsh, upgradeFrom } = options;
  const random = randomOf(seed, 'kills');
  const faults: Record<string, number> = {};
  const count = (fault: string) => {
    faults[fault] += 1;
  };
  const desks = await startDesks(randomOf(seed, 'desks'), count, lifetime);
  const chromium = await watchChromium(folder, lifetime);
  // An earlier release may have no chases, and would refuse the setting `mail`.
  const settings = { ...desks.settings({ withMail: !upgradeFrom }), browser: { path: chromium.path } };
  const plan = {
    cli: copyProduct(folder, options.guard),
    folder,
    settings,
    variables: desks.variables,
    random,
    canLosePower: options.powerCuts !== undefined,
    uid: options.uid,
    harsh,
    earlierCli: upgradeFrom && resolve(upgradeFrom, 'dist/src/cli/main.js'),
  };
  const system = await (embedded ? startEmbedded : startScaleOut)(plan, lifetime);
  const allReady = () => Promise.all(system.processes.map(({ ready }) => ready()));
  await allReady();
  const earlier = upgradeFrom && (await import(resolve(upgradeFrom, 'dist/src/client/client.js')));
  const { call, log, retries } = await openClients(system, earlier?.createClient);
  await loadOrders(call, investigations, !upgradeFrom);

  const kinds = Object.keys(system.faults);
  const checked = Math.min(options.pageChecks, investigations);
  const killBefore = new Map(
    options.powerCuts
      ? spread(0, investigations, Array(options.powerCuts).fill(POWER_CUT))
      : [
          ...killsBetween(
            Math.ceil(checked / 6),
            checked,
            [...kinds.filter((kind) => kind.endsWith('killed')), CHROMIUM, CHROMIUM],
            random,
          ),
          ...killsBetween(checked, investigations, [...kinds, CHROMIUM], random),
        ],
  );
  for (const fault of [...killBefore.values(), ...DESK_FAULTS, ...(upgradeFrom ? ['upgrade'] : [MAIL_FAULT])])
    faults[fault] ??= 0;
  let isOver = false;
  let hunting: Promise<unknown> = Promise.resolve();

  const isOnDesk = (shop, order) =>
    desks.tickets().some(({ shop_id, order_id }) => shop_id === shop && order_id === order);
  const world: World = { shipments: [], harsh, withChases: !upgradeFrom, isOnDesk, imports: {} };
  const lasting: Promise<unknown>[] = [];
  await work(call, options, world, async (n) => {
    if (upgradeFrom && n === Math.floor(investigations / 2))
      lasting.push(system.upgrade().then(() => count('upgrade')));
    if (n === checked) await endPageChecks(system, folder);
    const kind = killBefore.get(n);
    if (!kind) return;
    console.error(`${n} of ${investigations} started; ${kind}`);
    if (kind === CHROMIUM) {
      // There is a browser only once a page check has needed one, so this must not hold up the work.
      hunting = hunting.then(async () => {
        if ((await until(async () => isOver || ((await chromium.killAll()) && 'killed'))) === 'killed')
          count(CHROMIUM);
      });
      return;
    }
    const blow = await system.faults[kind]();
    await desks.worstMoment();
    // The work goes on while a fault lasts, so faults may overlap.
    lasting.push(blow().then((hit) => hit === false || count(kind)));
  });
  isOver = true;
  desks.calm();
  await Promise.all([hunting, ...lasting]);
  await allReady();
  for (const name of harsh ? ['snoozeOrder', 'settleTicket', 'undoImport'] : [])
    faults[name] = log.filter((entry) => entry.name === name && entry.answer).length;

  const runningWorkflows = await settle(system, embedded ? 'default' : 'chaos');
  const select = await system.openDatabase();
  const evidence: Evidence = {
    log,
    shipments: world.shipments,
    runningWorkflows,
    onDesks: desks.tickets(),
    crashed: system.processes.filter(({ crashes }) => crashes() > 0).map(({ name }) => name),
    mails: desks.mails.map(({ id, to }) => ({ id, to: to.join() })),
    investigations: await select(`
      select workflow_id, shop_id, request_id, status, item_ids as order_ids, (verification->>'passed')::boolean as checked,
        decision::jsonb || jsonb_build_object('order_ids', decision->'item_ids') as decision
      from proposals where kind = 'investigation'`),
    tickets: await select(`
      select shop_id, order_id, workflow_id, desk, 'confirmed' as delivery from tickets
      union all select shop_id, item_id, workflow_id, channel, state from outbox where kind = 'investigation' and state <> 'confirmed'`),
    outcomes: await select(`
      select shop_id, item_id as order_id, workflow_id, outcome from outcomes join proposals using (workflow_id)
      where kind = 'investigation'`),
    messages: await select(`
      select message_id, messages.shop_id, messages.workflow_id, fulfiller, status, outcome, sent_by,
        coalesce((decision->'item_ids')::jsonb ? message_id, false) as approved,
        array(select order_id from message_orders where message_id = messages.message_id and not is_dropped) as order_ids
      from messages join proposals using (workflow_id)
        left join outcomes on outcomes.workflow_id = messages.workflow_id and item_id = message_id`),
  };
  return { evidence, faults, retries };
}
