import { condition, log, setCurrentDetails, setHandler, upsertSearchAttributes } from '@temporalio/workflow';
import type { SignalRef } from '../activities/proposals/signal-time.js';
import type { GateState, ProposalKey, ProposalKind } from '../domain/proposals/gate.js';
import type { ShownState } from './signals.js';
import { decideSignal, decode, resumeSignal, stateQuery } from './signals.js';

/** `id` is its sender's, who learns by it that the signal was ignored. */
export type Signal = SignalRef & { body?: unknown; id?: unknown };

const IGNORED_SHOWN = 5;

/** Queues signals for one loop to take in order, and shows the state to queries and in the Temporal UI. */
export class Inbox {
  private queue: Signal[] = [];
  private readonly received = { decide: 0, resume: 0 };
  private readonly shown: ShownState = { status: 'investigating', order_count: null, ignored_signals: [] };
  private nextTry: Date | undefined;

  constructor(
    private readonly kind: ProposalKind,
    private readonly key: ProposalKey,
  ) {
    const take = (signal: Omit<Signal, 'count'>): void =>
      void this.queue.push({ ...signal, count: ++this.received[signal.name] });
    setHandler(decideSignal, (body, id) => take({ name: 'decide', body: decode(body), id: decode(id) }), {
      description: 'Approve or reject. `shipwatch show ID --signal` prints the data.',
    });
    setHandler(resumeSignal, () => take({ name: 'resume' }), { description: 'Send what was approved.' });
    setHandler(stateQuery, () => this.shown);
  }

  /** The next signal, or undefined once the deadline has passed. */
  async next(deadline: number): Promise<Signal | undefined> {
    const hasSignal = (): boolean => this.queue.length > 0;
    if (!hasSignal() && deadline > Date.now()) await condition(hasSignal, deadline - Date.now());
    return this.queue.shift();
  }

  /** A `resume` that came during a round asked for that round, and not for another. */
  dropResumes(): void {
    this.queue = this.queue.filter(({ name }) => name !== 'resume');
  }

  show({ status, item_count, searchable }: GateState): void {
    if (status === this.shown.status) return;
    Object.assign(this.shown, { status, order_count: item_count });
    this.showNextTry(undefined);
    if (!searchable) return;
    upsertSearchAttributes([
      { key: { name: 'ShopId', type: 'KEYWORD' }, value: this.key.shop_id },
      { key: { name: 'InvestigationStatus', type: 'KEYWORD' }, value: status },
      { key: { name: 'OrderCount', type: 'INT' }, value: item_count ?? 0 },
    ]);
  }

  showNextTry(at: Date | undefined): void {
    this.nextTry = at;
    setCurrentDetails(this.details());
  }

  ignore(reason: string): void {
    log.warn('Ignored a signal', { reason });
    this.shown.ignored_signals = [...this.shown.ignored_signals, reason].slice(-IGNORED_SHOWN);
    setCurrentDetails(this.details());
  }

  private details(): string {
    const { status, order_count: count, ignored_signals } = this.shown;
    const show = `shipwatch show ${this.key.workflow_id}`;
    const proposed =
      this.kind === 'chase'
        ? `send a message to each of ${count} fulfillers`
        : `open a ticket for each of ${count} overdue orders`;
    const lines = [
      `Status: **${status}**`,
      status === 'awaiting_approval' &&
        `May shipwatch ${proposed}? To read them and get the data of the signal \`decide\`, run \`${show} --signal\` as an approver.`,
      (status === 'approved' || status === 'blocked') && 'Send the signal `resume`, with no data, to go on.',
      this.nextTry && `Sending is delayed; next try at ${this.nextTry.toISOString()}. \`${show}\` says why.`,
      ...ignored_signals.map((reason) => `Ignored: ${reason}`),
    ];
    return lines.filter(Boolean).join('\n\n');
  }
}
