import { plainMarkdown as plain } from '../common/text.js';
import { shortTime } from '../common/time.js';
import { DATED_KINDS } from '../imports/records.js';
import type { Investigation } from '../investigations/investigation.js';
import type { Criteria } from '../orders/criteria.js';
import type { Verification } from '../page-checks/verification.js';
import { CHASE_WORDS } from '../words/chases.js';
import type { Words } from '../words/en.js';
import { guidanceBlocks } from './guidance.js';
import { emptyListLine, leftOutLine, type Report, rankingLine, signLine } from './report.js';

/** A message may quote text from outside, so all of it is escaped but its `commands`. */
const message = (text: string): string =>
  text
    .split(/(`[\w -]+`)/)
    .map((piece, index) => (index % 2 === 1 ? piece : plain(piece)))
    .join('');

function freshnessLine({ freshness }: Criteria, { report: say }: Words): string {
  return DATED_KINDS.map((kind) => {
    const asOf = freshness[`${kind}_as_of`];
    return `${say.kinds[kind]} ${asOf ? shortTime(asOf) : say.neverLoaded}`;
  }).join('; ');
}

function heading({ criteria, report, status, error, workflow_id }: Investigation, words: Words): string[] {
  const say = words.report;
  return [
    `# ${say.title(plain(criteria.shop))}`,
    ...(report?.summary ? [message(report.summary)] : []),
    [
      `- ${say.status}: ${words.status[status]} (\`${workflow_id}\`)`,
      `- ${say.paid}: ${words.days(criteria)}`,
      `- ${say.zone}: ${criteria.time_zone}`,
      `- ${say.asOf}: ${criteria.as_of}`,
      `- ${say.rule}: ${plain(criteria.rule)}`,
      `- ${say.data}: ${freshnessLine(criteria, words)}`,
    ].join('\n'),
    ...[leftOutLine(criteria, words)].filter((line) => line !== null),
    ...criteria.warnings.map((warning) => `> **${say.warning}:** ${message(warning)}`),
    ...(error ? [`> **${say.error} ${error.code}:** ${message(error.detail)}`] : []),
  ];
}

function itemBlocks(item: Report['items'][number], words: Words): string[] {
  const say = words.report;
  return [
    `## ${plain(item.order_id)}`,
    `${say.late(item.paid_at, item.overdue_hours, item.paid_at_is)} ${plain(rankingLine(item, words))}`,
    ...(item.changed ? [`> **${say.changed}:** ${item.changed.detail}`] : []),
    [
      ...item.findings.map(({ code, certainty, summary }) => {
        return `- **${words.finding[code].label}** (${words.certainty[certainty]}): ${plain(summary)}`;
      }),
      ...item.signs.map((sign) => `- ${plain(signLine(sign, words))}`),
      ...(item.answers ?? []).map((answer) => `- ${plain(CHASE_WORDS[words.language].said(answer))}`),
      ...item.advice.map((line) => `- ${say.advice}: ${plain(line)}`),
      ...item.open_questions.map((line) => `- ${say.question}: ${plain(line)}`),
    ].join('\n'),
  ];
}

const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [`## ${title}`, lines.map((line) => `- ${plain(line)}`).join('\n')];

function body({ report, criteria }: Investigation, words: Words): string[] {
  if (!report) return [words.report.notBuilt];
  if (report.items.length === 0) return [emptyListLine(criteria, words)];
  return [
    ...section(
      words.report.shared,
      report.groups.map((group) => group.summary),
    ),
    ...report.items.flatMap((item) => itemBlocks(item, words)),
  ];
}

export function verificationLines(verification: Verification, { report: say }: Words): string[] {
  const { failure_class, page_summary, failures, advice, screenshot_url } = verification;
  const lines = [
    `${failure_class ? say.checkFailed(failure_class) : say.checkPassed} ${page_summary?.url ?? ''}`,
    ...failures.map(({ assertion, expected, seen }) => `${assertion}: ${say.expectedButSaw(expected, seen)}`),
    advice,
    screenshot_url,
  ];
  return lines.filter((line) => line !== null);
}

function result({ decision, tickets, verification }: Investigation, words: Words): string[] {
  if (!decision) return [];
  const { approver, decided_at, order_ids, note, note_unsigned } = decision;
  const decided = words.report.decided(decision.decision, approver, decided_at, order_ids.length);
  return [
    ...section(
      words.report.decision,
      note ? [decided, `“${note}”${note_unsigned ? ` ${words.report.unsigned}` : ''}`] : [decided],
    ),
    ...section(
      words.report.tickets,
      tickets.map(({ order_id, ticket_id, outcome, detail }) => {
        return `${ticket_id ?? order_id}: ${words.outcome[outcome]}${detail ? ` (${detail})` : ''}`;
      }),
    ),
    ...section(words.report.pageCheck, verification ? verificationLines(verification, words) : []),
  ];
}

export function markdownOf(investigation: Investigation, words: Words): string {
  const blocks = [
    ...heading(investigation, words),
    ...body(investigation, words),
    ...guidanceBlocks(investigation.guidance, words),
    ...result(investigation, words),
  ];
  return `${blocks.join('\n\n')}\n`;
}
