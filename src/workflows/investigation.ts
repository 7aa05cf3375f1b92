import { CancellationScope, isCancellation, patched, workflowInfo } from '@temporalio/workflow';
import type { Key } from '../activities/index.js';
import type { SignalRef } from '../activities/signal-time.js';
import type { InvestigationEvent, InvestigationInput } from '../domain/investigations/start.js';
import type { Status } from '../domain/investigations/status.js';
import { causeOf } from './failure.js';
import { startFollowUp } from './follow-up.js';
import { Inbox } from './inbox.js';
import { sendNotice } from './notices.js';
import { freezeReport, record } from './steps.js';
import { openAndVerifyTickets } from './ticketing.js';

interface Run extends InvestigationInput {
  key: Key;
  inbox: Inbox;
  /** Notices go out beside the work, and are waited for only at the end. */
  noticesUnderWay: Promise<void>[];
  hasTicketed?: boolean;
  lastRound?: number;
}

/** Each step gives the status that the database now holds, and that status chooses the next step. */
export async function investigation(input: InvestigationInput): Promise<Status> {
  const { workflowId } = workflowInfo();
  const key = { shop_id: input.shop_id, request_id: input.request_id, workflow_id: workflowId };
  // During an upgrade a worker of 0.1.0 may have begun it, and that one set no search attributes.
  const searchable = input.searchable && patched('searchable');
  const run: Run = { ...input, key, inbox: new Inbox(key, searchable), noticesUnderWay: [] };
  try {
    let status = await buildReport(run);
    if (status === 'awaiting_approval') status = await waitForDecision(run);
    if (status === 'approved') run.lastRound = 0;
    // A lost workflow task repeats its local steps, so an earlier one may find that ticketing has already begun.
    while (status === 'approved' || status === 'blocked' || status === 'ticketing') {
      const resume = await waitForResume(run, status);
      run.hasTicketed ||= resume !== 'expired';
      status = resume === 'expired' ? await record.expire(key) : await openAndVerifyTickets(run, resume);
    }
    return await finish(run, status);
  } catch (error) {
    if (isCancellation(error))
      await CancellationScope.nonCancellable(async () => finish(run, await record.cancel(key)));
    else run.inbox.show('failed');
    throw error;
  }
}

async function buildReport({ key, inbox, expires_after_ms }: Run): Promise<Status> {
  try {
    const { status, order_count } = await freezeReport(key, expires_after_ms);
    inbox.show(status, order_count);
    return status;
  } catch (error) {
    if (isCancellation(error)) throw error;
    return record.fail(key, causeOf(error));
  }
}

function endOfWait({ waiting, expires_after_ms }: Run, status: Status): number {
  return waiting?.status === status ? waiting.until : Date.now() + expires_after_ms;
}

async function waitForDecision(run: Run): Promise<Status> {
  const asked = endOfWait(run, 'awaiting_approval') - run.expires_after_ms;
  tell(run, 'approval_wanted');
  if (run.notices.includes('reminder')) {
    const status = await takeDecision(run, asked + run.remind_after_ms);
    if (status) return status;
    tell(run, 'reminder');
  }
  return (await takeDecision(run, asked + run.expires_after_ms)) ?? record.expire(run.key);
}

/** Undefined if the deadline comes before a valid decision. */
async function takeDecision(
  { key, inbox, expires_after_ms }: Run,
  deadline: number,
): Promise<Status | undefined> {
  for (let signal = await inbox.next(deadline); signal; signal = await inbox.next(deadline)) {
    if (signal.name === 'resume') {
      inbox.ignore('`resume` came before a decision. Send it again after approval.');
      continue;
    }
    const { body, ...sent } = signal;
    const { status, refusal } = await record.recordDecision(key, body, expires_after_ms, sent);
    if (refusal) inbox.ignore(refusal);
    if (status !== 'awaiting_approval') return status;
  }
  return undefined;
}

/** Gives the signal, or undefined if none is needed. An approval can expire, but a blocked investigation cannot. */
async function waitForResume(run: Run, status: Status): Promise<SignalRef | 'expired' | undefined> {
  if (status === 'ticketing' || (status === 'approved' && run.auto_resume)) return undefined;
  if (status === 'blocked') {
    run.inbox.dropResumes();
    tell(run, 'result');
  }
  run.inbox.show(status);
  const deadline = status === 'approved' ? endOfWait(run, status) : undefined;
  for (;;) {
    const signal = await run.inbox.next(deadline);
    if (signal?.name !== 'decide') return signal ?? 'expired';
    run.inbox.ignore('`decide` came after the decision on record, which stands.');
  }
}

async function finish(run: Run, status: Status): Promise<Status> {
  run.inbox.show(status);
  if (status !== 'no_action') tell(run, 'result');
  if (run.hasTicketed && run.raise_after_ms !== undefined && patched('follow-up'))
    await startFollowUp(run.key, run.raise_after_ms);
  await Promise.all(run.noticesUnderWay);
  return status;
}

function tell({ key, notices, noticesUnderWay }: Run, event: InvestigationEvent): void {
  if (notices.includes(event)) noticesUnderWay.push(sendNotice(key, (steps) => steps.notify(key, event)));
}
