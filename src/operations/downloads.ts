import { followCursor } from '../contract/endpoint.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { wrongStatus } from '../domain/investigations/investigation.js';
import type { Criteria } from '../domain/orders/criteria.js';
import { markdownOf } from '../domain/reports/markdown.js';
import { leftOutLine, ReportItem } from '../domain/reports/report.js';
import type { TicketOutcome } from '../domain/tickets/ticket.js';
import type { Words } from '../domain/words/en.js';
import { WORDS } from '../domain/words/index.js';
import { findShop } from '../store/shops.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';
import { keyOf, viewOf } from './investigations/read.js';
import { listOverdue } from './overdue.js';
import { type Cell, spreadsheetOf } from './spreadsheet.js';

interface Line {
  item: ReportItem;
  criteria: Criteria;
  ticket?: TicketOutcome;
}

const COLUMNS: Record<string, (line: Line) => Cell> = {
  order_id: ({ item }) => item.order_id,
  paid_at: ({ item }) => item.paid_at,
  due_at: ({ item }) => item.due_at,
  overdue_hours: ({ item }) => item.overdue_hours,
  amount: ({ item }) => (item.amount === null ? null : Number(item.amount)),
  currency: ({ item }) => item.currency,
  findings: ({ item }) => item.findings.map(({ code, certainty }) => `${code} (${certainty})`).join('; '),
  evidence: ({ item }) => item.findings.map(({ summary }) => summary).join(' '),
  advice: ({ item }) => item.advice.join(' '),
  open_questions: ({ item }) => item.open_questions.join(' '),
  ticket_id: ({ ticket }) => ticket?.ticket_id ?? null,
  outcome: ({ ticket }) => ticket?.outcome ?? null,
  data_as_of: ({ criteria }) => criteria.freshness.orders_as_of,
  priority: ({ item }) => item.priority,
  fulfiller: ({ item }) => item.fulfiller,
  signs: ({ item }) => item.signs.map(({ code }) => code).join('; '),
  sign_evidence: ({ item }) => item.signs.map(({ summary }) => summary).join(' '),
  paid_at_is: ({ item }) => item.paid_at_is ?? null,
};

/** Warnings follow the rows, so that a sheet made from stale data does not read as the whole truth. */
function rowsOf(lines: Line[], criteria: Criteria, words: Words): Cell[][] {
  const remarks = [...criteria.warnings, leftOutLine(criteria, words)].filter((remark) => remark !== null);
  return [
    Object.keys(COLUMNS),
    ...lines.map((line) => Object.values(COLUMNS).map((cell) => cell(line))),
    ...remarks.map((remark) => [remark]),
  ];
}

export const downloadReport: Operation<'downloadReport'> = async (call, input) => {
  const key = keyOf(call, input);
  // With no such shop there is no such investigation, which `viewOf` reports.
  const language = input.lang ?? (await findShop(call.db, key.shop_id))?.language ?? 'en';
  const view = await viewOf(call, key, language);
  const { workflow_id, report, criteria, tickets } = view;
  if (input.format === 'markdown') {
    return {
      name: `${workflow_id}.md`,
      type: 'text/markdown; charset=utf-8',
      bytes: Buffer.from(markdownOf(view, WORDS[language])),
    };
  }
  // An empty sheet would read as "nothing overdue".
  if (!report) throw wrongStatus('exported', view);
  const lines = report.items.map((item) => ({
    item,
    criteria,
    ticket: tickets.find(({ order_id }) => order_id === item.order_id),
  }));
  return spreadsheetOf(workflow_id, input.format, rowsOf(lines, criteria, WORDS[language]));
};

const MAX_EXPORTED_ORDERS = 10_000;

export const downloadOverdue: Operation<'downloadOverdue'> = async (call, { format, ...asked }) => {
  const query = {
    ...asked,
    limit: asked.priority || asked.sort ? MAX_EXPORTED_ORDERS : 500,
    with_evidence: true,
  };
  const first = await listOverdue(call, query);
  const { total, criteria } = first;
  if (total > MAX_EXPORTED_ORDERS) {
    throw new ShipwatchError(
      'TOO_LARGE',
      `${total} orders are overdue, and a file takes ${MAX_EXPORTED_ORDERS}. Ask for fewer days.`,
    );
  }
  const items = await followCursor(first, (cursor) =>
    listOverdue(call, { ...query, as_of: criteria.as_of, cursor }),
  );
  const lines = items.map((item) => ({ item: ReportItem.parse(item), criteria }));
  return spreadsheetOf(
    `overdue-${criteria.shop}-${criteria.as_of.slice(0, 10)}`,
    format,
    rowsOf(lines, criteria, WORDS[asked.lang ?? (await shopOf(call, asked.shop)).language]),
  );
};
