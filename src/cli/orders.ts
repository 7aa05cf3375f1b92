import { type Command, Option } from 'commander';
import type { Client } from '../client/client.js';
import { followCursor } from '../contract/endpoint.js';
import type { Asked, Output } from '../contract/index.js';
import { plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import { Priority } from '../domain/history/signs.js';
import { LeftOutReason } from '../domain/orders/criteria.js';
import { emptyListLine, groupFindings, leftOutLine } from '../domain/reports/report.js';
import { summarise } from '../domain/reports/summary.js';
import { en } from '../domain/words/en.js';
import { apiCommand, type CommonOptions, clientOf, shopCommand } from './command.js';
import { endingOf, saveAs, show, table } from './output.js';

export interface FocusFlags {
  priority?: Priority;
  fulfiller?: string;
}

export interface PeriodOptions extends FocusFlags {
  paidOn?: string;
  paidFrom?: string;
  paidTo?: string;
  asOf?: string;
}

export function withFocus(command: Command): Command {
  return command
    .addOption(new Option('--priority <level>', 'only orders of this priority').choices(Priority.options))
    .option('--fulfiller <name>', 'only orders that wait at this warehouse, location, vendor or seller');
}

export const withPeriod = (command: Command): Command => withDays(withFocus(command));

function withDays(command: Command): Command {
  return command
    .option('--paid-on <day>', "paid on this day, in the shop's zone (default: any day)")
    .option('--paid-from <day>', 'paid on this day or later')
    .option('--paid-to <day>', 'paid on this day or earlier')
    .option('--as-of <time>', 'the clock for the rule, with an offset (default: now)');
}

export function periodFrom(
  options: PeriodOptions,
): Pick<Asked<'listOverdue'>, 'paid_on' | 'paid_from' | 'paid_to' | 'as_of' | keyof FocusFlags> {
  return {
    paid_on: options.paidOn,
    paid_from: options.paidFrom,
    paid_to: options.paidTo,
    as_of: options.asOf,
    priority: options.priority,
    fulfiller: options.fulfiller,
  };
}

type OverdueList = Pick<Output<'listOverdue'>, 'total' | 'items' | 'criteria'>;

/** Every page, by cursor and on one clock, so that orders which ship meanwhile make it skip none. */
export async function allOverdue(client: Client, asked: Asked<'listOverdue'>): Promise<OverdueList> {
  const query = { ...asked, limit: 100, with_evidence: true };
  const first = await client('listOverdue', query);
  const { criteria } = first;
  const items = await followCursor(first, (cursor) =>
    client('listOverdue', { ...query, as_of: criteria.as_of, cursor }),
  );
  return { total: items.length, items, criteria };
}

export function renderOverdue({ total, items, criteria }: OverdueList, most = total): string {
  const withFindings = items.map((item) => ({ ...item, findings: item.findings ?? [] }));
  const rows = withFindings
    .slice(0, most)
    .map(({ order_id, paid_at, overdue_hours, findings, unconfirmed, priority, signs, paid_at_is }) => [
      order_id,
      paid_at_is === 'ship_by'
        ? null
        : `${shortTime(paid_at)}${paid_at_is ? ` (${paid_at_is.replace('_', ' ')})` : ''}`,
      overdue_hours.toFixed(1),
      priority,
      [
        ...findings.map(({ code, certainty }) => (code === 'unknown' ? code : `${code} (${certainty})`)),
        ...(unconfirmed ? ['unconfirmed'] : []),
      ].join(', '),
      signs?.map(({ code }) => code).join(', '),
    ]);
  const dataAsOf = criteria.freshness.orders_as_of;
  const scope = `shop ${criteria.shop}, paid ${en.days(criteria)}, as of ${shortTime(criteria.as_of)} (${criteria.time_zone})`;
  const leftOut = leftOutLine(criteria, en);
  return [
    ...(total > 0
      ? [
          table(['order', 'paid', 'hours overdue', 'priority', 'findings', 'signs (not causes)'], rows),
          total > most ? `… and ${total - most} more\n` : '',
        ]
      : []),
    total > 0
      ? `${plural(total, 'overdue order')} in ${scope}.`
      : `${emptyListLine(criteria, en)} That is for ${scope}.`,
    ...summarise(items, en).map((line) => `  ${line}`),
    ...groupFindings(withFindings, en)
      .slice(0, 5)
      .map(({ summary }) => `  ${summary}`),
    criteria.rule,
    ...(leftOut ? [`${leftOut} To list them: shipwatch left-out --shop ${criteria.shop}`] : []),
    ...(dataAsOf ? [`Data as of ${shortTime(dataAsOf)}.`] : []),
    ...criteria.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n');
}

type LeftOutList = Pick<Output<'listLeftOut'>, 'total' | 'items' | 'criteria'>;

async function allLeftOut(client: Client, asked: Asked<'listLeftOut'>): Promise<LeftOutList> {
  const { criteria, items, next_offset } = await client('listLeftOut', { ...asked, limit: 100 });
  for (let offset = next_offset; offset !== null; ) {
    const page = await client('listLeftOut', { ...asked, as_of: criteria.as_of, limit: 100, offset });
    items.push(...page.items);
    offset = page.next_offset;
  }
  return { total: items.length, items, criteria };
}

function renderLeftOut({ items, criteria }: LeftOutList): string {
  const rows = items.map(({ order_id, reason, exemption, snooze, created_at, payment_method }) => [
    order_id,
    created_at && shortTime(created_at),
    reason,
    reason === 'snoozed'
      ? `until ${snooze?.until.slice(0, 10)}`
      : reason === 'exempt'
        ? exemption
        : payment_method,
  ]);
  return [
    items.length > 0 ? table(['order', 'placed', 'reason', ''], rows) : 'No such order is left out.',
    ...criteria.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n');
}

export function addOrderCommands(program: Command): void {
  withPeriod(shopCommand(program, 'overdue', 'list every overdue order'))
    .addOption(
      new Option('--sort <order>', 'oldest payment first (default), or high priority first').choices([
        'paid_at',
        'priority',
      ]),
    )
    .option('--output <file>', 'write the list to a .csv or .xlsx file')
    .action(
      async (options: CommonOptions & PeriodOptions & { output?: string; sort?: 'paid_at' | 'priority' }) => {
        const client = clientOf(options, 'agent');
        const asked = { shop: options.shop, sort: options.sort, ...periodFrom(options) };
        if (!options.output) return show(options, await allOverdue(client, asked), renderOverdue);
        await saveAs(
          options,
          options.output,
          await client('downloadOverdue', { ...asked, format: endingOf(options.output, ['csv', 'xlsx']) }),
        );
      },
    );

  withDays(shopCommand(program, 'left-out', 'list the open orders that the overdue list leaves out'))
    .addOption(new Option('--reason <reason>', 'only for this reason').choices(LeftOutReason.options))
    .action(async (options: CommonOptions & PeriodOptions & { reason?: LeftOutReason }) => {
      const { paid_on, paid_from, paid_to, as_of } = periodFrom(options);
      const asked = { shop: options.shop, reason: options.reason, paid_on, paid_from, paid_to, as_of };
      show(options, await allLeftOut(clientOf(options, 'agent'), asked), renderLeftOut);
    });

  shopCommand(program, 'snooze <order>', 'raise no alarm for an order before a day')
    .requiredOption('--until <day>', 'the day on which it counts again')
    .requiredOption('--reason <text>', 'why')
    .action(
      apiCommand(
        'snoozeOrder',
        'approver',
        ({ order_id, snooze }) => `${order_id} raises no alarm before ${snooze?.until.slice(0, 10)}.`,
        'order_id',
      ),
    );
  shopCommand(program, 'erase <order>', "erase an order's notes and product names, for good").action(
    apiCommand('eraseOrderText', 'admin', ({ erased }) => `Erased the free text of ${erased}.`, 'order_id'),
  );
  shopCommand(program, 'wake <order>', "end an order's snooze").action(
    apiCommand('wakeOrder', 'approver', ({ order_id }) => `${order_id} counts again.`, 'order_id'),
  );
}
