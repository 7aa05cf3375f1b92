import type { Status } from './status.js';

/** An investigation proposes a ticket for each of its orders. A chase proposes a message to each of its fulfillers. */
export type ProposalKind = 'investigation' | 'chase';

/** Every activity may run twice under the same key, and must then change nothing more. */
export interface ProposalKey {
  shop_id: string;
  workflow_id: string;
}

export type GateEvent = 'approval_wanted' | 'reminder' | 'result';

/** What a workflow knows of its proposal's row. Every activity gives it afresh. Times are milliseconds since 1970. */
export interface GateState {
  status: Status;
  item_count: number | null;
  auto_resume: boolean;
  /** How often sending has begun, which tells one `blocked` from the next. */
  round: number;
  remind_at?: number;
  expires_at?: number;
  /** When the round of sending that is under way stops trying. */
  give_up_at?: number;
  notices: GateEvent[];
  /** Whether Temporal has our search attributes. Setting one that it lacks would stop the workflow. */
  searchable: boolean;
}

/** How a proposal's workflow is started, by the API and by another workflow alike. */
export interface ProposalStart {
  kind: ProposalKind;
  workflowId: string;
  args: [{ shop_id: string }];
  staticSummary: string;
  staticDetails: string;
}

export function proposalStart({
  kind,
  shop_id,
  workflow_id,
}: ProposalKey & { kind: ProposalKind }): ProposalStart {
  return {
    kind,
    workflowId: workflow_id,
    args: [{ shop_id }],
    staticSummary:
      kind === 'chase'
        ? `Send these messages to the fulfillers of shop ${shop_id}?`
        : `Open tickets for the overdue orders of shop ${shop_id}?`,
    staticDetails:
      `To answer, run \`shipwatch show ${workflow_id} --signal\` as an approver. It prints what is proposed, and the ` +
      'data to send here as the signal `decide`. That data holds a signed proof, without which a signal is ignored.',
  };
}

/** Temporal gives each fairness key an equal share of a queue. A workflow's activities and children inherit its key. */
export const fairShare = (shopId: string): { priority: { fairnessKey: string } } => ({
  priority: { fairnessKey: shopId },
});

/** What became of one item. `created` means that this proposal sent it, and `existing` that another had. */
export type ItemOutcome =
  'created' | 'existing' | 'to_copy' | 'skipped_changed' | 'not_approved' | 'unknown' | 'failed';
