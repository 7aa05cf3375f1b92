import { randomUUID } from 'node:crypto';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Output } from '../contract/index.js';
import { plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import type { Sweep } from '../domain/investigations/sweep.js';
import {
  apiCommand,
  type CommonOptions,
  clientOf,
  commaList,
  EXIT,
  shopCommand,
  shopFlag,
} from './command.js';
import { type FocusFlags, withFocus } from './orders.js';
import { say, show, table } from './output.js';

const DEFAULT_NAME = 'daily';

function renderSweep({ counts, investigations, chase_id, error, console_url }: Sweep): string {
  const rows = investigations.map(({ workflow_id, status, order_count }) => [
    workflow_id,
    status,
    order_count,
  ]);
  const lines = [
    error && `${error.code}: ${error.detail}`,
    counts &&
      `${plural(counts.overdue, 'overdue order')}: ${counts.investigated} investigated now, ${counts.ticketed} ticketed before, ${counts.in_progress} in progress, ${counts.turned_down} just turned down${counts.deferred > 0 ? `, ${counts.deferred} left for the next sweep` : ''}.`,
    rows.length > 0 && `${table(['id', 'status', 'orders'], rows)}\nReview them at ${console_url}`,
    chase_id && `Its messages to fulfillers: shipwatch show ${chase_id}`,
    ...investigations.map(
      ({ workflow_id, status }) =>
        status === 'blocked' && `To try a blocked batch again: shipwatch resume ${workflow_id}`,
    ),
  ];
  return lines.filter(Boolean).join('\n');
}

async function sweep(
  options: CommonOptions & FocusFlags & { requestId?: string; chase?: boolean },
): Promise<void> {
  const client = clientOf(options, 'agent');
  const { shop, priority, fulfiller, chase } = options;
  const request = {
    shop,
    priority,
    fulfiller,
    chase,
    request_id: options.requestId ?? `cli-${randomUUID()}`,
  };
  let result = await client('startSweep', request);
  while (result.status === 'running') {
    say('Still sweeping…');
    result = await client('startSweep', request);
  }
  show(options, result, renderSweep);
  if (result.status === 'needs_data' && !options.json)
    say(`To load orders: shipwatch import FILE${shopFlag(options)} (or sync)`);
  if (result.status !== 'done') process.exitCode = EXIT.couldNotRun;
}

function renderSchedules(schedules: Output<'addSchedule'>[]): string {
  const rows = schedules.map(({ name, cron, time_zone, state, next_run, priority, fulfiller }) => [
    name,
    cron,
    time_zone,
    state,
    next_run && shortTime(next_run),
    [priority, fulfiller].filter(Boolean).join(', ') || 'all',
  ]);
  return rows.length > 0
    ? table(['name', 'cron', 'zone', 'state', 'next run', 'orders'], rows)
    : 'No schedules.';
}

/** `08:30` as cron's minute and hour. */
function parseTimeOfDay(value: string): string {
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(value) ?? [];
  if (hour) return `${Number(minute)} ${Number(hour)}`;
  throw new InvalidArgumentError('It must be a time of day, such as 08:00.');
}

function addScheduleCommands(schedules: Command): void {
  withFocus(shopCommand(schedules, 'add', "sweep every morning, or as you say, in the shop's zone"))
    .addOption(new Option('--at <time>', 'the time of day').argParser(parseTimeOfDay).default('0 8', '08:00'))
    .option('--days <days>', 'such as mon-fri or mon,thu (default: every day)', commaList)
    .addOption(new Option('--cron <line>', 'a cron line instead').conflicts(['at', 'days']))
    .option('--no-chase', 'propose tickets alone, and no messages to fulfillers')
    .option('--name <name>', "the schedule's name", DEFAULT_NAME)
    .action(
      async (
        options: CommonOptions &
          FocusFlags & { at: string; days?: string[]; cron?: string; name: string; chase: boolean },
      ) => {
        const cron = options.cron ?? `${options.at} * * ${options.days?.join(',') ?? '*'}`;
        const added = await clientOf(options, 'admin')('addSchedule', {
          shop: options.shop,
          name: options.name,
          chase: options.chase,
          priority: options.priority,
          fulfiller: options.fulfiller,
          cron,
        });
        show(options, added, () => renderSchedules([added]));
      },
    );
  shopCommand(schedules, 'list', 'list schedules').action(
    apiCommand('listSchedules', 'agent', ({ items }) => renderSchedules(items)),
  );
  for (const [verb, paused] of [
    ['pause', true],
    ['unpause', false],
  ] as const) {
    shopCommand(schedules, `${verb} [name]`, `${verb} a schedule`).action(
      async (name: string | undefined, options: CommonOptions) => {
        const changed = await clientOf(options, 'admin')('pauseSchedule', {
          shop: options.shop,
          name: name ?? DEFAULT_NAME,
          paused,
        });
        show(options, changed, () => renderSchedules([changed]));
      },
    );
  }
  shopCommand(schedules, 'remove', 'remove a schedule')
    .argument('[name]', "the schedule's name", DEFAULT_NAME)
    .action(apiCommand('removeSchedule', 'admin', ({ removed }) => `Removed ${removed}.`, 'name'));
}

export function addSweepCommands(program: Command): void {
  withFocus(
    shopCommand(
      program,
      'sweep',
      'investigate every overdue order that nobody has dealt with, 100 at a time',
    ),
  )
    .option('--request-id <id>', 'repeat an earlier request instead of starting a new one')
    .option('--chase', 'also propose messages to the late fulfillers')
    .action(sweep);
  addScheduleCommands(program.command('schedule').description('sweeps that run by themselves'));
}
