import type { Status } from '../domain/proposals/status.js';
import { throughGate } from './gate.js';
import { outbox, sendRound } from './sending.js';
import { record, work } from './steps.js';
/** Writes to each late fulfiller, asks a person, and sends each approved message at most once. */
export function chase({ shop_id }: { shop_id: string }): Promise<Status> {
  return throughGate('chase', shop_id, async (gate) => {
    await gate.propose(work.draftMessages);
    await gate.waitForDecision();
    while (await gate.waitForResume()) {
      await sendRound(gate, { queue: record.queueMessages, send: outbox.sendMessages });
    }
  });
}
