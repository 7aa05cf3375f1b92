import type { Status } from '../domain/proposals/status.js';
import { throughGate } from './gate.js';
import { verifyTickets } from './page-checks.js';
import { outbox, sendRound } from './sending.js';
import { record } from './steps.js';
/** Reports on overdue orders, asks a person, opens each approved ticket once, and looks at the page that shows it. */
export function investigation({ shop_id }: { shop_id: string }): Promise<Status> {
  return throughGate('investigation', shop_id, async (gate) => {
    await gate.propose(record.freezeReport);
    await gate.waitForDecision();
    // A round that cannot confirm every ticket blocks the investigation, until someone resumes it or it expires.
    while (await gate.waitForResume()) {
      await sendRound(gate, { queue: record.queueTickets, send: outbox.sendTickets, verify: verifyTickets });
    }
  });
}
