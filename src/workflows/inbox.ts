import { condition, log, setCurrentDetails, setHandler } from '@temporalio/workflow';
import type { Status } from '../domain/investigations/status.js';
import { decideSignal, type InvestigationState, resumeSignal, stateQuery } from './signals.js';

export type Signal = { name: 'decide'; body: unknown } | { name: 'resume' };

const IGNORED_SHOWN = 5;

/** Queues signals for one loop to take in order, and shows the state to queries and in the Temporal UI. */
export class Inbox {
  private readonly queue: Signal[] = [];
  private readonly state: InvestigationState = {
    status: 'investigating',
    order_count: null,
    ignored_signals: [],
  };

  constructor(private readonly workflowId: string) {
    setHandler(decideSignal, (body) => void this.queue.push({ name: 'decide', body: body ?? null }), {
      description: 'Approve or reject. `shipwatch show ID --signal` prints the data.',
    });
    setHandler(resumeSignal, () => void this.queue.push({ name: 'resume' }), {
      description: 'Open the approved tickets.',
    });
    setHandler(stateQuery, () => this.state);
  }

  /** The next signal, or undefined once the deadline has passed. */
  async next(deadline?: number): Promise<Signal | undefined> {
    const hasSignal = (): boolean => this.queue.length > 0;
    if (deadline === undefined) await condition(hasSignal);
    else if (!hasSignal() && deadline > Date.now()) await condition(hasSignal, deadline - Date.now());
    return this.queue.shift();
  }

  show(status: Status, orderCount = this.state.order_count): void {
    this.state.status = status;
    this.state.order_count = orderCount;
    setCurrentDetails(this.details());
  }

  ignore(reason: string): void {
    log.warn('Ignored a signal', { reason });
    this.state.ignored_signals = [...this.state.ignored_signals, reason].slice(-IGNORED_SHOWN);
    setCurrentDetails(this.details());
  }

  private details(): string {
    const { status, order_count, ignored_signals } = this.state;
    const asking =
      `May shipwatch open a ticket for each of ${order_count} overdue orders? To read the report and get the data ` +
      `of the signal \`decide\`, run \`shipwatch show ${this.workflowId} --signal\` as an approver.`;
    return [
      `Status: **${status}**`,
      ...(status === 'awaiting_approval' ? [asking] : []),
      ...(status === 'approved' || status === 'blocked'
        ? ['Send the signal `resume`, with no data, to go on.']
        : []),
      ...ignored_signals.map((reason) => `Ignored: ${reason}`),
    ].join('\n\n');
  }
}
