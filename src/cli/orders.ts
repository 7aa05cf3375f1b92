import type { Command } from 'commander';
import type { Client } from '../client/client.js';
import { followCursor } from '../contract/endpoint.js';
import type { Asked, Output } from '../contract/index.js';
import { plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import { groupFindings } from '../domain/reports/report.js';
import { en } from '../domain/words/en.js';
import { apiCommand, type CommonOptions, clientOf, shopCommand } from './command.js';
import { endingOf, saveAs, show, table } from './output.js';

export interface PeriodOptions {
  paidOn?: string;
  paidFrom?: string;
  paidTo?: string;
  asOf?: string;
}

export function withPeriod(command: Command): Command {
  return command
    .option('--paid-on <day>', "paid on this day, in the shop's zone (default: any day)")
    .option('--paid-from <day>', 'paid on this day or later')
    .option('--paid-to <day>', 'paid on this day or earlier')
    .option('--as-of <time>', 'the clock for the rule, with an offset (default: now)');
}

export function periodFrom(
  options: PeriodOptions,
): Pick<Asked<'listOverdue'>, 'paid_on' | 'paid_from' | 'paid_to' | 'as_of'> {
  return {
    paid_on: options.paidOn,
    paid_from: options.paidFrom,
    paid_to: options.paidTo,
    as_of: options.asOf,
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
    .map(({ order_id, paid_at, overdue_hours, findings, unconfirmed }) => [
      order_id,
      shortTime(paid_at),
      overdue_hours.toFixed(1),
      [
        ...findings.map(({ code, certainty }) => (code === 'unknown' ? code : `${code} (${certainty})`)),
        ...(unconfirmed ? ['unconfirmed'] : []),
      ].join(', '),
    ]);
  const dataAsOf = criteria.freshness.orders_as_of;
  const scope = `shop ${criteria.shop}, paid ${en.days(criteria)}, as of ${shortTime(criteria.as_of)} (${criteria.time_zone})`;
  const { snoozed, exempt } = criteria.left_out;
  return [
    ...(total > 0
      ? [
          table(['order', 'paid', 'hours overdue', 'findings'], rows),
          total > most ? `… and ${total - most} more\n` : '',
        ]
      : []),
    total > 0
      ? `${plural(total, 'overdue order')} in ${scope}.`
      : `${en.report.emptyList(criteria.warnings)} That is for ${scope}.`,
    ...groupFindings(withFindings, en)
      .slice(0, 5)
      .map(({ summary }) => `  ${summary}`),
    criteria.rule,
    ...(snoozed + exempt > 0 ? [en.report.leftOut(snoozed, exempt)] : []),
    ...(dataAsOf ? [`Data as of ${shortTime(dataAsOf)}.`] : []),
    ...criteria.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n');
}

export function addOrderCommands(program: Command): void {
  withPeriod(shopCommand(program, 'overdue', 'list every overdue order'))
    .option('--output <file>', 'write the list to a .csv or .xlsx file')
    .action(async (options: CommonOptions & PeriodOptions & { output?: string }) => {
      const client = clientOf(options, 'agent');
      const asked = { shop: options.shop, ...periodFrom(options) };
      if (!options.output) return show(options, await allOverdue(client, asked), renderOverdue);
      await saveAs(
        options,
        options.output,
        await client('downloadOverdue', { ...asked, format: endingOf(options.output, ['csv', 'xlsx']) }),
      );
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
  shopCommand(program, 'wake <order>', "end an order's snooze").action(
    apiCommand('wakeOrder', 'approver', ({ order_id }) => `${order_id} counts again.`, 'order_id'),
  );
}
