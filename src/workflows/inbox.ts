import {
  condition,
  log,
  patched,
  setCurrentDetails,
  setHandler,
  upsertSearchAttributes,
} from '@temporalio/workflow';
import type { Key } from '../activities/index.js';
import type { SignalRef } from '../activities/signal-time.js';
import type { Status } from '../domain/investigations/status.js';
import {
  decideSignal,
  decode,
  type InvestigationState,
  resumeSignal,
  searchableSignal,
  stateQuery,
} from './signals.js';

type Signal = SignalRef & { body?: unknown };

const IGNORED_SHOWN = 5;

/** Queues signals for one loop to take in order, and shows the state to queries and in the Temporal UI. */
export class Inbox {
  private queue: Signal[] = [];
  private readonly received = { decide: 0, resume: 0 };
  private readonly state: InvestigationState = {
    status: 'investigating',
    order_count: null,
    ignored_signals: [],
  };
  private nextTry: Date | undefined;

  constructor(
    private readonly key: Key,
    private searchable = false,
  ) {
    const take = (signal: Omit<Signal, 'count'>): void =>
      void this.queue.push({ ...signal, count: ++this.received[signal.name] });
    setHandler(decideSignal, (body, id) => take({ name: 'decide', body: decode(body), id: decode(id) }), {
      description: 'Approve or reject. `shipwatch show ID --signal` prints the data.',
    });
    setHandler(resumeSignal, () => take({ name: 'resume' }), { description: 'Open the approved tickets.' });
    setHandler(
      searchableSignal,
      () => {
        this.searchable ||= patched('made-searchable');
        this.show(this.state.status);
      },
      { description: "For shipwatch's own use." },
    );
    setHandler(stateQuery, () => this.state);
  }

  /** The next signal, or undefined once the deadline has passed. */
  async next(deadline?: number): Promise<Signal | undefined> {
    const hasSignal = (): boolean => this.queue.length > 0;
    if (deadline === undefined) await condition(hasSignal);
    else if (!hasSignal() && deadline > Date.now()) await condition(hasSignal, deadline - Date.now());
    return this.queue.shift();
  }

  /** A `resume` that came during a round of ticketing asked for that round, and not for another. */
  dropResumes(): void {
    const others = this.queue.filter(({ name }) => name !== 'resume');
    if (others.length < this.queue.length && patched('one-round-for-a-resume')) this.queue = others;
  }

  show(status: Status, orderCount = this.state.order_count): void {
    Object.assign(this.state, { status, order_count: orderCount });
    this.showNextTry(undefined);
    if (!this.searchable) return;
    upsertSearchAttributes([
      { key: { name: 'ShopId', type: 'KEYWORD' }, value: this.key.shop_id },
      { key: { name: 'InvestigationStatus', type: 'KEYWORD' }, value: status },
      { key: { name: 'OrderCount', type: 'INT' }, value: orderCount ?? 0 },
    ]);
  }

  showNextTry(at: Date | undefined): void {
    this.nextTry = at;
    setCurrentDetails(this.details());
  }

  ignore(reason: string): void {
    log.warn('Ignored a signal', { reason });
    this.state.ignored_signals = [...this.state.ignored_signals, reason].slice(-IGNORED_SHOWN);
    setCurrentDetails(this.details());
  }

  private details(): string {
    const { status, order_count, ignored_signals } = this.state;
    const show = `shipwatch show ${this.key.workflow_id}`;
    const lines = [
      `Status: **${status}**`,
      status === 'awaiting_approval' &&
        `May shipwatch open a ticket for each of ${order_count} overdue orders? To read the report and get the data of the signal \`decide\`, run \`${show} --signal\` as an approver.`,
      (status === 'approved' || status === 'blocked') && 'Send the signal `resume`, with no data, to go on.',
      this.nextTry && `Tickets are delayed; next try at ${this.nextTry.toISOString()}. \`${show}\` says why.`,
      ...ignored_signals.map((reason) => `Ignored: ${reason}`),
    ];
    return lines.filter(Boolean).join('\n\n');
  }
}
