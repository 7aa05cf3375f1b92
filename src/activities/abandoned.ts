import { ShipwatchError } from '../domain/common/errors.js';
import { abandonedTickets } from '../store/deliveries.js';
import { deliver } from './delivery.js';
import type { Dependencies } from './dependencies.js';

const TICKETS_A_ROUND = 20;

/** A worker's chore: settles the tickets that a blocked, cancelled or failed investigation left in doubt. */
export async function settleAbandoned(dependencies: Dependencies, signal: AbortSignal): Promise<void> {
  for (const key of await abandonedTickets(dependencies.db, TICKETS_A_ROUND)) {
    signal.throwIfAborted();
    await deliver(dependencies, key, undefined, signal).catch((error: unknown) => {
      // A desk's refusal is noted on the ticket, and the next round tries again.
      if (!(error instanceof ShipwatchError)) throw error;
    });
  }
}
