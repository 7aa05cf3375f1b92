import {
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleSpec,
} from '@temporalio/client';
import type { Output } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { formatTime } from '../../domain/common/time.js';
import { fairShare } from '../../domain/proposals/gate.js';
import type { Shop } from '../../domain/shops/shop.js';
import {
  deleteSchedule,
  insertSchedule,
  markPaused,
  type StoredSchedule,
  schedulesOf,
} from '../../store/shops/schedules.js';
import { allShops } from '../../store/shops/shops.js';
import { QUEUES } from '../../workflows/queues.js';
import type { sweep } from '../../workflows/sweep.js';
import { logAction, shopOf } from '../access.js';
import type { Call, Context, Operation } from '../context.js';
import { askTemporal } from '../temporal.js';

/** Neither a shop's id nor a schedule's name can hold a dot. */
const idOf = ({ shop_id, name }: StoredSchedule): string => `sweep.${shop_id}.${name}`;

const specOf = ({ cron }: StoredSchedule, shop: Shop): ScheduleSpec => ({
  cronExpressions: [cron],
  timezone: shop.time_zone,
});

/** Undefined if Temporal has lost the schedule. */
function withHandle<T>(
  call: Context,
  schedule: StoredSchedule,
  use: (handle: ScheduleHandle) => Promise<T>,
): Promise<T | undefined> {
  return askTemporal(call, () =>
    use(call.temporal.schedule.getHandle(idOf(schedule))).catch((error: unknown) => {
      if (error instanceof ScheduleNotFoundError) return undefined;
      throw error;
    }),
  );
}

async function viewOf(call: Call, shop: Shop, schedule: StoredSchedule): Promise<Output<'addSchedule'>> {
  const described = await withHandle(call, schedule, (handle) => handle.describe());
  const state = described ? (described.state.paused ? 'paused' : 'active') : 'lost';
  const next = state === 'active' ? described?.info.nextActionTimes[0] : undefined;
  return {
    name: schedule.name,
    cron: schedule.cron,
    priority: schedule.priority,
    fulfiller: schedule.fulfiller,
    chase: schedule.chase,
    time_zone: shop.time_zone,
    state,
    next_run: formatTime(next ?? null, shop.time_zone),
  };
}

async function scheduleOf(call: Call, ref: { shop?: string; name: string }): Promise<[Shop, StoredSchedule]> {
  const shop = await shopOf(call, ref.shop);
  const schedule = (await schedulesOf(call.db, shop.id)).find(({ name }) => name === ref.name);
  if (schedule) return [shop, schedule];
  throw new ShipwatchError(
    'NOT_FOUND',
    `There is no schedule ${ref.name}. \`shipwatch schedule list --shop ${shop.id}\` shows them.`,
  );
}

async function create(call: Context, shop: Shop, schedule: StoredSchedule): Promise<void> {
  const { shop_id, priority, fulfiller, chase } = schedule;
  const action = {
    type: 'startWorkflow' as const,
    workflowType: 'sweep',
    workflowId: idOf(schedule),
    taskQueue: QUEUES.main,
    ...fairShare(shop_id),
    args: [{ shop_id, priority, fulfiller, chase }] satisfies Parameters<typeof sweep>,
  };
  try {
    await call.temporal.schedule.create({
      scheduleId: idOf(schedule),
      spec: specOf(schedule, shop),
      action,
      state: { paused: schedule.paused },
      // Runs missed during downtime all fall due at once. The first starts, and the rest are skipped as overlapping.
      policies: { catchupWindow: '365 days', overlap: 'SKIP' },
    });
  } catch (error) {
    // Temporal's client reports a cron line that the server refuses as a TypeError.
    if (error instanceof TypeError)
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        `cron: ${error.message}. Give a line such as 0 8 * * 1-5.`,
      );
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    // An earlier attempt was cut off before its row was stored.
    await call.temporal.schedule
      .getHandle(idOf(schedule))
      .update((old) => ({ ...old, action, spec: specOf(schedule, shop) }));
  }
}

export const addSchedule: Operation<'addSchedule'> = async (
  call,
  { shop: named, name, cron, priority = null, fulfiller = null, chase },
) => {
  const shop = await shopOf(call, named);
  if ((await schedulesOf(call.db, shop.id)).some((each) => each.name === name)) {
    throw new ReasonError(
      'ALREADY_EXISTS',
      { code: 'schedule_exists' },
      `Its name is ${name}: another needs its own --name.`,
    );
  }
  const schedule = { shop_id: shop.id, name, cron, priority, fulfiller, chase, paused: false };
  await askTemporal(call, () => create(call, shop, schedule));
  await insertSchedule(call.db, schedule);
  await logAction(call, shop.id, 'schedule_added', `${name}: ${cron}`);
  call.markAs('created');
  return viewOf(call, shop, schedule);
};

export const listSchedules: Operation<'listSchedules'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  return {
    items: await Promise.all((await schedulesOf(call.db, shop.id)).map((each) => viewOf(call, shop, each))),
  };
};

export const pauseSchedule: Operation<'pauseSchedule'> = async (call, input) => {
  const [shop, schedule] = await scheduleOf(call, input);
  await withHandle(call, schedule, (handle) => (input.paused ? handle.pause() : handle.unpause()));
  await markPaused(call.db, schedule, input.paused);
  return viewOf(call, shop, schedule);
};

export const removeSchedule: Operation<'removeSchedule'> = async (call, input) => {
  const [shop, schedule] = await scheduleOf(call, input);
  await withHandle(call, schedule, (handle) => handle.delete());
  await deleteSchedule(call.db, schedule);
  await logAction(call, shop.id, 'schedule_removed', schedule.name);
  return { removed: schedule.name };
};

/** Keeps "08:00" at the shop's 08:00 when its zone changes. */
export async function moveSchedulesToZone(call: Call, shop: Shop): Promise<void> {
  for (const schedule of await schedulesOf(call.db, shop.id)) {
    await withHandle(call, schedule, (handle) =>
      handle.update((old) => ({ ...old, spec: specOf(schedule, shop) })),
    );
  }
}

async function forEachSchedule(
  { db }: Context,
  act: (shop: Shop, schedule: StoredSchedule) => Promise<void>,
): Promise<void> {
  for (const shop of await allShops(db))
    for (const schedule of await schedulesOf(db, shop.id)) await act(shop, schedule);
}

/** A schedule can be paused in Temporal's UI too, and one that is recreated must not start to run by itself. */
export function notePausedSchedules(context: Context): Promise<void> {
  return forEachSchedule(context, async (_shop, schedule) => {
    const paused = (await withHandle(context, schedule, (handle) => handle.describe()))?.state.paused;
    if (paused === !schedule.paused) await markPaused(context.db, schedule, paused);
  });
}

export function recreateSchedules(context: Context): Promise<void> {
  return forEachSchedule(context, (shop, schedule) =>
    askTemporal(context, () => create(context, shop, schedule)),
  );
}

export async function scheduleChores(context: Context): Promise<void> {
  const action = {
    type: 'startWorkflow',
    workflowType: 'chores',
    workflowId: 'chores',
    taskQueue: QUEUES.main,
  } as const;
  await askTemporal(context, () =>
    context.temporal.schedule
      .create({
        scheduleId: 'chores',
        spec: { intervals: [{ every: '1h' }] },
        action,
        policies: { catchupWindow: '365 days', overlap: 'SKIP' },
      })
      .catch((error: unknown) => error instanceof ScheduleAlreadyRunning || Promise.reject(error)),
  );
}
