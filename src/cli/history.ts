import { type Command, Option } from 'commander';
import { allPages } from '../client/client.js';
import type { Output } from '../contract/index.js';
import { plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import { ScoreSort } from '../domain/history/scorecard.js';
import { apiCommand, type CommonOptions, clientOf, parseNumber, shopCommand } from './command.js';
import { percent, show, table, warningLines } from './output.js';

const FULFILLERS_SHOWN = 30;

async function dueSoon(
  options: CommonOptions & { within: string; asOf?: string; fulfiller?: string },
): Promise<void> {
  const client = clientOf(options, 'agent');
  const { shop, within, fulfiller } = options;
  const { criteria } = await client('listDueSoon', {
    shop,
    within,
    fulfiller,
    as_of: options.asOf,
    limit: 1,
  });
  const items = await allPages((page) =>
    client('listDueSoon', { shop, within, fulfiller, as_of: criteria.as_of, ...page }),
  );
  const rows = items.map((item) => [
    item.order_id,
    shortTime(item.due_at),
    item.hours_left.toFixed(1),
    item.fulfiller,
  ]);
  show(options, { total: items.length, items, criteria }, () =>
    [
      ...(rows.length > 0 ? [table(['order', 'due', 'hours left', 'fulfiller'], rows), ''] : []),
      `In the loaded data, ${plural(items.length, 'order')} of shop ${criteria.shop} will fall due within ${within} of ${shortTime(criteria.as_of)} (${criteria.time_zone}).`,
      ...warningLines(criteria.warnings),
    ].join('\n'),
  );
}

const GROUNDS = {
  late_deliveries: 'It best balances alarms that were right against late deliveries that were caught.',
  alarm_share:
    'With few or no late deliveries to judge by, it is the strictest that flags at most 15% of orders, or else the mildest.',
};

export function renderRecommendation({ rules, recommended }: Output<'backtest'>): string[] {
  const [current] = rules;
  const best = rules.find(({ command }) => command === recommended?.command);
  if (!recommended || !current || !best) return [];
  const flags = `On this shop's history it flags ${percent(best.flagged_share)} of orders`;
  if (best.is_current) return [`Keep the rule ${best.rule}. ${flags}. ${GROUNDS[recommended.basis]}`];
  return [
    `Recommended rule: ${best.rule}. ${flags}, where ${current.rule} flags ${percent(current.flagged_share)}. ${GROUNDS[recommended.basis]}`,
    `  ${best.command}`,
  ];
}

function renderBacktest(result: Output<'backtest'>): string {
  const { orders, late_deliveries, rules, warnings } = result;
  const header = [
    'rule',
    'flags',
    'of those, ship within a day',
    'of those, end late',
    'late ones caught',
    'days of warning',
  ];
  const rows = rules.map((each) => [
    each.is_current ? `${each.rule} (now)` : each.rule,
    ...[
      each.flagged_share,
      each.shipped_within_a_day_share,
      each.ended_late_share,
      each.late_caught_share,
    ].map(percent),
    each.median_warning_hours === null ? null : (each.median_warning_hours / 24).toFixed(1),
  ]);
  const late =
    late_deliveries === null
      ? ''
      : ` ${late_deliveries} reached the customer after the promised day, or never.`;
  const replayed =
    rows.length > 0 ? [`Replayed ${plural(orders, 'order')}.${late}`, '', table(header, rows), ''] : [];
  return [...replayed, ...renderRecommendation(result), ...warningLines(warnings)].join('\n');
}

function renderScorecard({ total, items, rule, warnings }: Output<'getScorecard'>): string {
  const rows = items
    .slice(0, FULFILLERS_SHOWN)
    .map((score) => [
      score.fulfiller ?? '(none, or several)',
      score.shipments,
      percent(score.on_time_share),
      score.usual_handling_hours?.toFixed(1),
      score.open_late,
      score.promises > 0 ? `${score.promises_kept} of ${score.promises}` : null,
    ]);
  return [
    table(['fulfiller', 'shipments', 'on time', 'usual hours to ship', 'overdue now', 'promises kept'], rows),
    total > rows.length ? `… and ${total - rows.length} more, which --json lists.\n` : '',
    rule,
    ...warningLines(warnings),
  ].join('\n');
}

export function addHistoryCommands(program: Command): void {
  shopCommand(program, 'backlog', 'how many orders were waiting and overdue on each day')
    .option('--days <n>', 'how far back (default: 60)', parseNumber)
    .action(
      apiCommand('getBacklog', 'agent', ({ items, warnings }) => {
        const rows = items.map(({ day, waiting, overdue }) => [day, String(waiting), String(overdue)]);
        return [table(['day', 'waiting', 'overdue'], rows), ...warningLines(warnings)].join('\n');
      }),
    );
  shopCommand(program, 'due-soon', 'list the orders that are about to be overdue')
    .option('--within <time>', 'such as 4h or 2d', '24h')
    .option('--as-of <time>', 'the clock for the rule, with an offset (default: now)')
    .option('--fulfiller <name>', 'only orders that wait there')
    .action(dueSoon);
  shopCommand(program, 'backtest', "replay the shop's history under several rules, and recommend one").action(
    apiCommand('backtest', 'agent', renderBacktest),
  );
  shopCommand(
    program,
    'scorecard',
    "show each fulfiller's on-time share, usual handling time and overdue orders",
  )
    .option('--fulfiller <name>', 'only this one')
    .option('--from <day>', 'only orders that fell due from this day')
    .option('--to <day>', 'and up to this one')
    .addOption(
      new Option('--sort <column>', 'the worst in this column come first').choices(ScoreSort.options),
    )
    .option('--search <text>', 'a part of the name')
    .option('--min-orders <n>', 'leave out those with fewer', parseNumber)
    .option('--limit <n>', 'at most so many', parseNumber, 100_000)
    .action(apiCommand('getScorecard', 'agent', renderScorecard));
}
