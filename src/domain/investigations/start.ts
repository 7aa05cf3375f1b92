import type { Status } from './status.js';

export type InvestigationEvent = 'approval_wanted' | 'reminder' | 'result';

/** The workflow is told its times, so that the same code runs with days in production and seconds in a test. */
export interface InvestigationInput {
  shop_id: string;
  request_id: string;
  auto_resume: boolean;
  /** How long a person has to decide, and then how long an approval may go unused. */
  expires_after_ms: number;
  remind_after_ms: number;
  /** How long after its end the tickets are raised again, if at all. */
  raise_after_ms?: number;
  notices: InvestigationEvent[];
  /** Whether Temporal has our search attributes. Setting one that it lacks would stop the workflow. */
  searchable?: boolean;
  /** For a workflow that takes the place of a lost one: the wait that is under way, and when it ends. */
  waiting?: { status: Status; until: number };
}

/** How an investigation's workflow is started, by the API and by a sweep alike. */
export interface InvestigationStart {
  workflowId: string;
  args: [InvestigationInput];
  staticSummary: string;
  staticDetails: string;
}
