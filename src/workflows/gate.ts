// The gate freezes a proposal, waits for a person, and expires. It keeps nothing of its own: each activity gives the
// state of the row, and that chooses the next step. So a new workflow can take up any open row.
import {
  CancellationScope,
  ContinueAsNew,
  isCancellation,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import type {
  GateEvent,
  GateState,
  ProposalKey,
  ProposalKind,
  ProposalStart,
} from '../domain/proposals/gate.js';
import type { Status } from '../domain/proposals/status.js';
import { causeOf } from './failure.js';
import type { Signal } from './inbox.js';
import { Inbox } from './inbox.js';
import { sendNotice } from './notices.js';
import { record, work } from './steps.js';

export class Gate {
  readonly key: ProposalKey;
  readonly inbox: Inbox;
  state: GateState = {
    status: 'investigating',
    item_count: null,
    auto_resume: false,
    round: 0,
    notices: [],
    searchable: false,
  };
  /** Notices go out beside the work, and are waited for only at the end. */
  private readonly notices = new Map<string, Promise<void>>();

  constructor(kind: ProposalKind, shop_id: string) {
    this.key = { shop_id, workflow_id: workflowInfo().workflowId };
    this.inbox = new Inbox(kind, this.key);
  }

  async propose(freeze: (key: ProposalKey, now: number) => Promise<GateState>): Promise<void> {
    try {
      this.state = await freeze(this.key, Date.now());
    } catch (error) {
      if (isCancellation(error)) throw error;
      this.state = await record.fail(this.key, causeOf(error));
    }
  }

  async waitForDecision(): Promise<void> {
    while (this.state.status === 'awaiting_approval') {
      this.tell('approval_wanted');
      const signal = await this.nextSignalOrExpire();
      if (signal?.name === 'resume')
        this.inbox.ignore('`resume` came before a decision. Send it again after approval.');
      if (signal?.name !== 'decide') continue;
      const { refusal, ...state } = await record.recordDecision(
        this.key,
        { body: signal.body, id: signal.id },
        Date.now(),
      );
      this.state = state;
      if (refusal) this.inbox.ignore(refusal);
    }
  }

  /** Gives whether there is a round of sending to do. */
  async waitForResume(): Promise<boolean> {
    while (this.state.status === 'blocked' || (this.state.status === 'approved' && !this.state.auto_resume)) {
      if (this.state.status === 'blocked') this.tell('result');
      const signal = await this.nextSignalOrExpire();
      if (signal?.name === 'resume') return true;
      if (signal) this.inbox.ignore('`decide` came after the decision on record, which stands.');
    }
    return this.state.status === 'approved' || this.state.status === 'ticketing';
  }

  async finish(): Promise<Status> {
    this.inbox.show(this.state);
    if (this.state.status !== 'no_action') this.tell('result');
    await this.waitForNotices();
    return this.state.status;
  }

  async waitForNotices(): Promise<void> {
    await Promise.all(this.notices.values());
  }

  private async nextSignalOrExpire(): Promise<Signal | undefined> {
    const { remind_at = 0, expires_at = Date.now() + 60_000 } = this.state;
    this.inbox.show(this.state);
    let signal = this.state.notices.includes('reminder') ? await this.inbox.next(remind_at) : undefined;
    if (!signal && Date.now() < expires_at) this.tell('reminder');
    signal ??= await this.inbox.next(expires_at);

    if (signal && Date.now() <= expires_at) return signal;
    if (
      signal &&
      (await work.wasSignalledBy(
        this.key.workflow_id,
        { name: signal.name, count: signal.count },
        expires_at,
      ))
    )
      return signal;
    this.state = await record.expire(this.key, Date.now());
    return undefined;
  }

  private tell(event: GateEvent): void {
    const { status, round, notices } = this.state;
    const occasion = `${event} ${status} ${round}`;
    if (!notices.includes(event) || this.notices.has(occasion)) return;
    this.notices.set(
      occasion,
      sendNotice(this.key, (activities) => activities.notify(this.key, event)),
    );
  }
}

/** Runs a proposal's steps, and records a cancel that comes from Temporal. */
export async function throughGate(
  kind: ProposalKind,
  shopId: string,
  steps: (gate: Gate) => Promise<void>,
): Promise<Status> {
  const gate = new Gate(kind, shopId);
  try {
    await steps(gate);
    return await gate.finish();
  } catch (error) {
    if (isCancellation(error)) {
      await CancellationScope.nonCancellable(async () => {
        gate.state = await record.cancel(gate.key);
        await gate.finish();
      });
    } else if (!(error instanceof ContinueAsNew)) gate.inbox.show({ ...gate.state, status: 'failed' });
    throw error;
  }
}

/** Starts a proposal's workflow from another, which does not wait for anyone's approval. */
export async function startProposal({ kind, ...start }: ProposalStart): Promise<void> {
  const detached = { parentClosePolicy: 'ABANDON', cancellationType: 'ABANDON' } as const;
  try {
    await startChild(kind, { ...start, ...detached, workflowIdReusePolicy: 'REJECT_DUPLICATE' });
  } catch (error) {
    // The supervisor may have started it first.
    if (!(error instanceof Error && error.name === 'WorkflowExecutionAlreadyStartedError')) throw error;
  }
}
