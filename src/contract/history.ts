import { z } from 'zod';
import { DurationText } from '../domain/common/duration.js';
import { MAX_ID_LENGTH, text } from '../domain/common/text.js';
import { Day } from '../domain/common/time.js';
import { BacklogPoint } from '../domain/history/backlog.js';
import { Backtest } from '../domain/history/backtest.js';
import { Score, ScoreSort } from '../domain/history/scorecard.js';
import { Criteria, Freshness, focusFields, periodFields } from '../domain/orders/criteria.js';
import { OverdueOrder } from '../domain/orders/order.js';
import { ANY_ROLE, type Endpoint, langField, pageFields, pageShape, shopField } from './endpoint.js';

const DueOrder = OverdueOrder.pick({
  order_id: true,
  paid_at: true,
  paid_at_is: true,
  due_at: true,
  amount: true,
  currency: true,
  fulfiller: true,
});
export const Basis = {
  freshness: Freshness,
  warnings: z.array(z.string()).describe('Pass these on to the user.'),
};

export const historyEndpoints = {
  listDueSoon: {
    method: 'GET',
    path: '/v1/orders/due-soon',
    summary: 'List orders that are not yet overdue, but soon will be. The soonest come first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      within: DurationText.default('24h'),
      as_of: periodFields.as_of,
      fulfiller: focusFields.fulfiller,
      ...pageFields,
      ...langField,
    }),
    output: z.object({
      ...pageShape,
      items: z.array(DueOrder.extend({ hours_left: z.number() })),
      overdue_total: z.int().describe('How many are overdue already.'),
      criteria: Criteria,
    }),
  },
  backtest: {
    method: 'GET',
    path: '/v1/backtest',
    summary: "Replay the shop's history under its rule and some others, and recommend one",
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, ...langField }),
    output: Backtest.extend(Basis),
  },
  getBacklog: {
    method: 'GET',
    path: '/v1/backlog',
    summary: 'How many orders were waiting and overdue on each day',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, days: z.int().min(2).max(3650).default(60), ...langField }),
    output: z.object({ items: z.array(BacklogPoint), rule: z.string(), ...Basis }),
  },
  getScorecard: {
    method: 'GET',
    path: '/v1/scorecard',
    summary: "Each fulfiller's on-time share, usual handling time and overdue orders",
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      fulfiller: focusFields.fulfiller,
      from: Day.optional().describe('Only orders that fell due from this day.'),
      to: Day.optional(),
      sort: ScoreSort.default('open_late').describe('The worst come first.'),
      reverse: z.boolean().optional(),
      search: text(MAX_ID_LENGTH).optional().describe('A part of the name.'),
      min_orders: z.int().min(0).optional(),
      ...pageFields,
      // Each page reads the whole history, so a program can ask for all at once.
      limit: z.int().min(1).max(100_000).default(20),
      ...langField,
    }),
    output: z.object({ ...pageShape, items: z.array(Score), rule: z.string(), ...Basis }),
  },
} as const satisfies Record<string, Endpoint>;
