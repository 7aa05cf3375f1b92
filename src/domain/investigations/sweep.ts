import { z } from 'zod';
import { Failure } from '../common/errors.js';
import { Priority } from '../history/signs.js';
import type { Focus } from '../orders/criteria.js';
import type { Status } from '../proposals/status.js';
import { InvestigationSummary, nextStep } from './investigation.js';

/** Keeps one sweep's workflow history small. The next sweep takes the rest. */
export const MAX_SWEEP_BATCHES = 100;

export const SweepCounts = z.object({
  overdue: z.int(),
  investigated: z.int(),
  ticketed: z.int().describe('Left out: they have a confirmed ticket.'),
  in_progress: z.int().describe('Left out: they are in an open investigation.'),
  turned_down: z.int().describe('Left out: a person recently turned them down.'),
  deferred: z.int().describe('Left for the next sweep, because one takes at most 10,000.'),
});
export type SweepCounts = z.infer<typeof SweepCounts>;

export const SweepStatus = z.enum(['running', 'done', 'needs_data', 'failed']);
export type SweepStatus = z.infer<typeof SweepStatus>;

export const Sweep = z.object({
  sweep_id: z.string(),
  status: SweepStatus,
  created_at: z.string(),
  priority: Priority.nullable(),
  fulfiller: z.string().nullable(),
  counts: SweepCounts.nullable().describe('Null unless it is done.'),
  investigations: z.array(InvestigationSummary),
  chase_id: z.string().nullable().describe('The chase that it proposed, if it was asked to.'),
  error: Failure.nullable().describe('Why it stopped; or, if it is done, why it may have missed orders.'),
  console_url: z.string(),
  next_step: z.string(),
});
export type Sweep = z.infer<typeof Sweep>;

type SweepFacts = Omit<Sweep, 'next_step'>;

export function nextStepOfSweep(sweep: SweepFacts, failedNotices: string[]): string {
  return [
    ...troubledBatches(sweep).map(
      (batch) => `Batch ${batch.workflow_id} is ${batch.status}. ${nextStep(batch)}`,
    ),
    stepOf(sweep),
    ...failedNotices.map((detail) => `A notice failed: ${detail}`),
  ].join(' ');
}

const TROUBLED: readonly Status[] = ['blocked', 'unverified', 'failed', 'expired'];

/** The batches that stopped before their tickets were open and checked. */
export const troubledBatches = ({ investigations }: Pick<Sweep, 'investigations'>): InvestigationSummary[] =>
  investigations.filter(({ status }) => TROUBLED.includes(status));

function stepOf({ status, investigations, error }: SweepFacts): string {
  switch (status) {
    case 'running':
      return 'It is still running. Call start_sweep again with the same request_id.';
    case 'needs_data':
    case 'failed':
      return 'Nothing was investigated, which says nothing about the orders. See `error`, then sweep with a new request_id.';
    case 'done': {
      const step =
        investigations.length > 0
          ? 'Ask a person to review it at console_url. Each investigation opens its tickets by itself once approved.'
          : 'It found no order that needs a new investigation. `counts` says which overdue orders were left out, and why.';
      return error ? `${step} It may have missed orders, so pass on \`error\`.` : step;
    }
  }
}

/** With `chase`, a sweep also proposes messages to the late fulfillers. */
export type SweepFocus = Focus & { chase?: boolean };
