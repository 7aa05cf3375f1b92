import { type Command, Option } from 'commander';
import { followCursor } from '../contract/endpoint.js';
import type { Output } from '../contract/index.js';
import { plural } from '../domain/common/text.js';
import { resultLines } from '../domain/results/lines.js';
import { becauseText, WORKLIST_WORDS } from '../domain/words/worklist.js';
import { NextAction } from '../domain/worklist/worklist.js';
import type { CommonOptions } from './command.js';
import { apiCommand, clientOf, parseNumber, shopCommand } from './command.js';
import { endingOf, percent, saveAs, show, table, warningLines } from './output.js';

const words = WORKLIST_WORDS.en;
const UNCONFIRMED = ' (unconfirmed)';

function renderWorklist({ total, counts, items, warnings }: Output<'getWorklist'>): string {
  const rows = items.map((item) => [
    item.order_id,
    item.next_action,
    becauseText(item.because, 'en') + (item.unconfirmed ? UNCONFIRMED : ''),
    item.fulfillers?.join(', '),
  ]);
  return [
    ...(rows.length > 0 ? [table(['order', 'next', 'because', 'fulfiller'], rows)] : []),
    total > rows.length ? `… and ${total - rows.length} more. Page with --offset.\n` : '',
    `In the loaded data: ${NextAction.options.map((action) => `${counts[action]} ${action}`).join(', ')}.`,
    ...warningLines(warnings),
  ].join('\n');
}

function renderRate({ windows, limit, due_next_day, note, warnings }: Output<'getLateShipmentRate'>): string {
  const rows = windows.map(({ days, due, late, rate, rate_if_missed }) => [
    days,
    due,
    late,
    percent(rate),
    percent(rate_if_missed),
  ]);
  return [
    table(['days', 'due', 'late', 'rate', `if the next day's ${due_next_day} are missed`], rows),
    `The shop's limit is ${percent(limit)}. ${note}`,
    ...warningLines(warnings),
  ].join('\n');
}

async function customers(
  options: CommonOptions & { asOf?: string; told?: boolean; output?: string },
): Promise<void> {
  const { shop, told, output } = options;
  const [client, asked] = [clientOf(options, 'agent'), { shop, told, as_of: options.asOf }];
  if (output)
    return saveAs(
      options,
      output,
      await client('downloadCustomersToTell', { ...asked, format: endingOf(output, ['csv', 'xlsx']) }),
    );
  const first = await client('listCustomersToTell', { ...asked, limit: 100 });
  const items = await followCursor(first, (cursor) =>
    client('listCustomersToTell', { ...asked, limit: 100, cursor }),
  );
  show(options, { total: items.length, items, warnings: first.warnings }, () =>
    [
      ...items.map(
        ({ order_id, why, draft, unconfirmed }) =>
          `── ${order_id}: ${words.because[why]}${unconfirmed ? UNCONFIRMED : ''}\n${draft}\n`,
      ),
      `In the loaded data: ${plural(items.length, 'customer')}.`,
      ...warningLines(first.warnings),
    ].join('\n'),
  );
}

async function results(
  options: CommonOptions & { from?: string; to?: string; output?: string },
): Promise<void> {
  const { shop, from, to, output } = options;
  const client = clientOf(options, 'agent');
  if (output)
    return saveAs(
      options,
      output,
      await client('downloadResults', { shop, from, to, format: endingOf(output, ['csv', 'xlsx']) }),
    );
  show(options, await client('getResults', { shop, from, to }), ({ period, before, warnings }) =>
    [`${period.from} to ${period.to}`, ...resultLines(period, before, 'en'), ...warningLines(warnings)].join(
      '\n',
    ),
  );
}

const AS_OF = 'the clock, with an offset (default: now)';

export function addWorklistCommands(program: Command): void {
  shopCommand(program, 'worklist', 'what to do next about each late order')
    .addOption(new Option('--next-action <action>', 'only those').choices(NextAction.options))
    .option('--fulfiller <name>', 'only those that it is late with')
    .option('--chased', 'only those that a fulfiller has been asked about')
    .option('--no-chased', 'only the others')
    .option('--limit <n>', 'at most so many', parseNumber, 100)
    .option('--offset <n>', 'skip so many', parseNumber)
    .action(apiCommand('getWorklist', 'agent', renderWorklist));
  shopCommand(program, 'customers', 'the customers to tell of a delay, each with a draft')
    .option('--as-of <time>', AS_OF)
    .option('--told', 'those who have been told instead')
    .option('--output <file>', 'write them to a .csv or .xlsx file')
    .action(customers);
  shopCommand(program, 'told <orders...>', 'record that these customers have been told')
    .option('--no-told', 'take that back')
    .action(
      apiCommand(
        'markCustomersTold',
        'approver',
        ({ marked }) => `Recorded for ${plural(marked, 'order')}.`,
        'order_ids',
      ),
    );
  shopCommand(program, 'late-rate', 'the late-shipment rate over 10 and 30 days')
    .option('--as-of <time>', AS_OF)
    .action(apiCommand('getLateShipmentRate', 'agent', renderRate));
  shopCommand(program, 'results', "a period's results, beside the period before")
    .option('--from <day>', 'its first day (default: the last seven days)')
    .option('--to <day>', 'its last day')
    .option('--output <file>', 'write them to a .csv or .xlsx file')
    .action(results);
}
