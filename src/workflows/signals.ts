import { defineQuery, defineSignal } from '@temporalio/workflow';
import type { Status } from '../domain/investigations/status.js';

export interface InvestigationState {
  status: Status;
  order_count: number | null;
  /** Why the last few bad or late signals changed nothing. */
  ignored_signals: string[];
}

/** Its body is `unknown` because anyone who can reach Temporal can send anything. */
export const decideSignal = defineSignal<[unknown]>('decide');
export const resumeSignal = defineSignal('resume');
export const stateQuery = defineQuery<InvestigationState>('state');
