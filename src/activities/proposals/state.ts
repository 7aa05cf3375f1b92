import type { GateEvent, GateState } from '../../domain/proposals/gate.js';
import { connectionsInFile } from '../../settings/settings.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import type { Dependencies } from '../dependencies.js';
/** The time by a workflow's clock or by ours, whichever is later. An activity may have waited long for its turn. */
export const laterClock = (workflowNow: number): Date => new Date(Math.max(workflowNow, Date.now()));

/** Every wait for a person ends after the same time. */
export const waitEnds = ({ settings }: Dependencies, workflowNow: number): Date =>
  new Date(laterClock(workflowNow).getTime() + settings.approval.expires_after);

function noticesFor(
  { settings }: Dependencies,
  { shop_id, kind, sweep_id, has_notices }: Proposal,
): GateEvent[] {
  // A notice may be connected while this waits, so the reminder is due all the same.
  if (!has_notices && connectionsInFile(settings, shop_id).notices.length === 0) return ['reminder'];
  // A sweep asks for the approval of all its batches in one notice.
  return sweep_id && kind === 'investigation'
    ? ['reminder', 'result']
    : ['approval_wanted', 'reminder', 'result'];
}

/** A proposal has no row if the database was restored to a time before it. */
export function gateState(dependencies: Dependencies, proposal: Proposal | undefined): GateState {
  const { searchable, settings } = dependencies;
  if (!proposal)
    return { status: 'failed', item_count: null, auto_resume: false, round: 0, notices: [], searchable };
  const { expires_after, remind_before } = settings.approval;
  const expires_at = proposal.expires_at?.getTime();
  return {
    status: proposal.status,
    item_count: proposal.item_ids?.length ?? null,
    auto_resume: proposal.auto_resume,
    round: proposal.rounds,
    remind_at: expires_at && expires_at - Math.min(remind_before, Math.floor(expires_after / 2)),
    expires_at,
    give_up_at: proposal.give_up_at?.getTime(),
    notices: noticesFor(dependencies, proposal),
    searchable,
  };
}
