import pLimit, { type LimitFunction } from 'p-limit';
import { ShipwatchError } from '../../domain/common/errors.js';
import { reasonOf } from '../../domain/common/reasons.js';
import { formatTime } from '../../domain/common/time.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../../store/db.js';
import { findTrouble, noteError } from '../../store/proposals/outbox.js';
import { settleConfirmed } from '../../store/proposals/outcomes.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { noteDelay } from '../../store/proposals/proposals.js';
import type { Work } from '../heartbeat.js';
import { withHeartbeat } from '../heartbeat.js';
import type { Progress } from './send-item.js';
import { REQUESTS_A_LOOK_UP } from './send-item.js';

/** One pass over the items that a round has still to settle. The workflow alone decides whether another follows. */
export interface Pass {
  /** After so long, the first trouble ends the pass. */
  withinMs: number;
  /** How long the workflow will wait before the next. */
  pauseMs: number;
}

export interface Sender {
  /** The longest that one request may take. */
  timeout: number;
  /** Drops those that need not be sent after all. It is asked again each minute, and throws if the shop is away. */
  refresh?: (itemIds: string[], work: Work) => Promise<string[]>;
  send: (itemId: string, work: Work) => Promise<Progress>;
}

const REFRESH_AFTER_MS = 60_000;

/** A sweep's hundred batches would otherwise take every database connection from the other shops. */
const PASSES_AT_ONCE_A_SHOP = 2;
const turns = new Map<string, LimitFunction>();

async function inShopsTurn<T>({ shop_id, kind }: Proposal, work: Work, run: () => Promise<T>): Promise<T> {
  const turn = turns.get(`${kind} ${shop_id}`) ?? pLimit(PASSES_AT_ONCE_A_SHOP);
  turns.set(`${kind} ${shop_id}`, turn);
  const waiting = setInterval(work.progressed, 10_000);
  return turn(() => {
    clearInterval(waiting);
    work.signal.throwIfAborted();
    return run();
  });
}

/** Shows on the proposal what holds these items up, and when they are tried again. */
async function reportDelay(
  db: Db,
  shop: Shop,
  proposal: Proposal,
  itemIds: string[],
  pauseMs: number,
): Promise<void> {
  const trouble = itemIds.length > 0 ? await findTrouble(db, proposal, itemIds) : undefined;
  if (!trouble?.last_reason) return;
  const nextTry = new Date(Math.max(Date.now() + pauseMs, trouble.not_before?.getTime() ?? 0));
  const next_try_at = formatTime(nextTry, shop.time_zone);
  await noteDelay(db, proposal, {
    code: 'delayed',
    kind: proposal.kind,
    next_try_at,
    because: trouble.last_reason,
  });
}

/** Gives how many items are worth another pass. One item's failure does not stop the others. */
export function sendPass(
  db: Db,
  shop: Shop,
  proposal: Proposal,
  pass: Pass,
  sender: Sender,
): Promise<number> {
  const deadline = Date.now() + pass.withinMs;

  async function sendEach(work: Work): Promise<number> {
    const later: string[] = [];
    let queue = await settleConfirmed(db, proposal);
    try {
      for (let refreshedAt = 0; queue.length > 0; work.progressed()) {
        if (sender.refresh && Date.now() - refreshedAt > REFRESH_AFTER_MS)
          [queue, refreshedAt] = [await sender.refresh(queue, work), Date.now()];
        const [itemId] = queue;
        if (itemId !== undefined && (await sender.send(itemId, work)) === 'later') {
          later.push(itemId);
          await reportDelay(db, shop, proposal, [itemId], pass.pauseMs);
        }
        queue.shift();
        work.signal.throwIfAborted();
        if (later.length > 0 && Date.now() > deadline) break;
      }
    } catch (error) {
      if (!(error instanceof ShipwatchError && error.retryable)) throw error;
      for (const item_id of queue)
        await noteError(db, { ...proposal, item_id }, { code: 'shop_away', because: reasonOf(error) });
    }
    const open = new Set([...later, ...queue]);
    const left = (await settleConfirmed(db, proposal)).filter((id) => open.has(id));
    await reportDelay(db, shop, proposal, left, pass.pauseMs);
    return left.length;
  }

  const longestStep = (REQUESTS_A_LOOK_UP + 1) * sender.timeout + 5 * 60_000;
  return withHeartbeat((work) => inShopsTurn(proposal, work, () => sendEach(work)), longestStep);
}
