import type { Download } from '../../contract/endpoint.js';
import { wrongStatus } from '../../domain/investigations/investigation.js';
import type { Criteria } from '../../domain/orders/criteria.js';
import { markdownOf } from '../../domain/reports/markdown.js';
import { leftOutLine, type ReportItem } from '../../domain/reports/report.js';
import type { TicketOutcome } from '../../domain/tickets/ticket.js';
import type { Words } from '../../domain/words/en.js';
import { findShop } from '../../store/shops/shops.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { viewOf } from '../investigations/read.js';
import { proposalKey } from '../proposals/gate.js';
import {
  type Cell,
  MAX_FILE_ROWS,
  requireRoomInFile,
  type SheetFormat,
  spreadsheetOf,
  timeCell,
} from '../spreadsheet.js';
import { wordsFor } from '../words.js';
import { searchOverdue } from './search.js';

interface Line {
  item: ReportItem;
  criteria: Criteria;
  ticket?: Pick<TicketOutcome, 'ticket_id' | 'outcome'>;
  remarks: string;
}

const COLUMNS: Record<string, (line: Line) => Cell> = {
  order_id: ({ item }) => item.order_id,
  paid_at: ({ item }) => timeCell(item.paid_at),
  due_at: ({ item }) => timeCell(item.due_at),
  overdue_hours: ({ item }) => item.overdue_hours,
  amount: ({ item }) => (item.amount === null ? null : Number(item.amount)),
  currency: ({ item }) => item.currency,
  findings: ({ item }) =>
    item.findings
      .map(({ code, certainty }) => (code === 'unknown' ? code : `${code} (${certainty})`))
      .join('; '),
  evidence: ({ item }) => item.findings.map(({ summary }) => summary).join(' '),
  advice: ({ item }) => item.advice.join(' '),
  open_questions: ({ item }) => item.open_questions.join(' '),
  ticket_id: ({ ticket }) => ticket?.ticket_id ?? null,
  outcome: ({ ticket }) => ticket?.outcome ?? null,
  data_as_of: ({ criteria }) => timeCell(criteria.freshness.orders_as_of),
  priority: ({ item }) => item.priority,
  fulfiller: ({ item }) => item.fulfiller,
  signs: ({ item }) => item.signs.map(({ code }) => code).join('; '),
  sign_evidence: ({ item }) => item.signs.map(({ summary }) => summary).join(' '),
  paid_at_is: ({ item }) => item.paid_at_is ?? null,
  time_zone: ({ criteria }) => criteria.time_zone,
  warnings: ({ remarks }) => remarks || null,
};

/** Every row is an order, and carries the warnings. Where there is no row to carry them, the file's name warns. */
function sheetOf(
  name: string,
  format: SheetFormat,
  orders: Pick<Line, 'item' | 'ticket'>[],
  criteria: Criteria,
  words: Words,
): Promise<Download> {
  const remarks = [...criteria.warnings, leftOutLine(criteria, words) ?? ''].join(' ').trim();
  const rows = orders.map((order) =>
    Object.values(COLUMNS).map((cell) => cell({ ...order, criteria, remarks })),
  );
  const provesNothing = rows.length === 0 && criteria.warnings.length > 0;
  return spreadsheetOf(provesNothing ? `${name}-INCOMPLETE-DATA` : name, format, [
    Object.keys(COLUMNS),
    ...rows,
  ]);
}

export const downloadReport: Operation<'downloadReport'> = async (call, input) => {
  const key = proposalKey(call, input);
  // With no such shop there is no such investigation, which `viewOf` reports.
  const language = input.lang ?? (await findShop(call.db, key.shop_id))?.language ?? 'en';
  const view = await viewOf(call, key, language);
  const { workflow_id, report, criteria, tickets } = view;
  if (view.pruned_at) throw wrongStatus('exported', view);
  const { format, local_times } = input;
  if (format === 'markdown') {
    return {
      name: `${workflow_id}.md`,
      type: 'text/markdown; charset=utf-8',
      bytes: Buffer.from(markdownOf(view, wordsFor(call, language))),
    };
  }
  // An empty sheet would read as "nothing overdue".
  if (!report) throw wrongStatus('exported', view);
  const lines = report.items.map((item) => ({
    item,
    ticket: tickets.find(({ order_id }) => order_id === item.order_id),
  }));
  return sheetOf(workflow_id, { format, local_times }, lines, criteria, wordsFor(call, language));
};

export const downloadOverdue: Operation<'downloadOverdue'> = async (
  call,
  { format, local_times, ...asked },
) => {
  requireRoomInFile((await searchOverdue(call, { ...asked, sort: undefined, limit: 1 })).total);
  const { items, criteria } = await searchOverdue(call, { ...asked, limit: MAX_FILE_ROWS });
  const lines = items.map(
    ({ ticket, ...item }): Pick<Line, 'item' | 'ticket'> => ({
      item,
      ticket: ticket
        ? { ticket_id: ticket.ticket_id, outcome: ticket.status === 'in_doubt' ? 'unknown' : 'existing' }
        : undefined,
    }),
  );
  const words = wordsFor(call, asked.lang ?? (await shopOf(call, asked.shop)).language);
  return sheetOf(
    `overdue-${criteria.shop}-${criteria.as_of.slice(0, 10)}`,
    { format, local_times },
    lines,
    criteria,
    words,
  );
};
