import type { ProposalStart } from '../../domain/proposals/gate.js';
import { followUpRules } from '../../settings/settings.js';
import { SYSTEM } from '../../store/audit.js';
import { findShop, getShop } from '../../store/shops/shops.js';
import {
  fulfillersToChaseAgain,
  markTold,
  nextFollowUp,
  raiseDueTickets,
  ticketsToTell,
} from '../../store/tickets/follow-up.js';
import { followOrders } from '../../store/tickets/tickets.js';
import { proposeChase } from '../chases/draft.js';
import type { Dependencies } from '../dependencies.js';
import { laterClock } from '../proposals/state.js';
export interface FollowUp {
  /** The time of the latest raise that the team has not been told of. */
  untold_at?: number;
  /** Missing where no open ticket has a date. */
  next_at?: number;
}

export async function raiseTickets(
  { db, settings }: Dependencies,
  shopId: string,
  workflowNow: number,
): Promise<FollowUp> {
  const [shop, now] = [await findShop(db, shopId), laterClock(workflowNow)];
  // A removed shop's tickets can never be resolved, so they would be raised for ever.
  if (!shop) return {};
  const rules = followUpRules(settings, shopId);
  // An import does not see a ticket that is being opened at the same moment.
  await followOrders(db, shopId);
  await raiseDueTickets(db, shop, rules, now);
  const untold = (await ticketsToTell(db, shopId)).reduce(
    (latest, { raised_at }) => Math.max(latest, Number(raised_at)),
    0,
  );
  return { untold_at: untold || undefined, next_at: (await nextFollowUp(db, shop, rules, now))?.getTime() };
}

export async function proposeNextChase(
  { db }: Dependencies,
  shopId: string,
  raisedAt: number,
): Promise<ProposalStart | undefined> {
  const [shop, fulfillers] = await Promise.all([getShop(db, shopId), fulfillersToChaseAgain(db, shopId)]);
  if (fulfillers.length === 0) return undefined;
  const request_id = `follow-up/${new Date(raisedAt).toISOString()}`;
  return db.transaction().execute((tx) => proposeChase(tx, shop, { request_id, fulfillers, actor: SYSTEM }));
}

export function finishRaising({ db }: Dependencies, shopId: string, raisedAt: number): Promise<void> {
  return markTold(db, shopId, new Date(raisedAt));
}
