import { CONSOLE } from '../../contract/console.js';
import { destinationOf } from '../../desks/settings.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { clockOf } from '../../domain/orders/standing.js';
import type { GateState, ProposalKey } from '../../domain/proposals/gate.js';
import type { DeskRef, DeskTicket } from '../../domain/tickets/desk-ticket.js';
import { deskTicketOf } from '../../domain/tickets/desk-ticket.js';
import { WORDS } from '../../domain/words/index.js';
import { connectionsOf } from '../../settings/connections.js';
import { loadAnswers } from '../../store/chases/answers.js';
import { changesOf } from '../../store/orders/orders.js';
import { noteError, takeDueLookUps } from '../../store/proposals/outbox.js';
import { queueApproved, settleConfirmed } from '../../store/proposals/outcomes.js';
import { findInvestigation } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import type { TicketKey } from '../../store/tickets/tickets.js';
import { confirmTicket, insertTickets, ticketItem } from '../../store/tickets/tickets.js';
import type { Dependencies } from '../dependencies.js';
import { rereadOrders } from '../orders/reread.js';
import type { RoundStart } from '../proposals/rounds.js';
import { beginRound } from '../proposals/rounds.js';
import type { Channel, Wish } from '../proposals/send-item.js';
import { sendItem } from '../proposals/send-item.js';
import type { Pass } from '../proposals/send-pass.js';
import { sendPass } from '../proposals/send-pass.js';
/** Begins a round of tickets. With the built-in desk and no live source, that one transaction is all of it. */
export async function queueTickets(
  dependencies: Dependencies,
  key: ProposalKey,
  start: RoundStart,
): Promise<GateState> {
  const shop = await getShop(dependencies.db, key.shop_id);
  const { desk, source } = connectionsOf(dependencies.settings, shop);
  return beginRound(
    dependencies,
    key,
    { ...start, tryForMs: desk.settings.give_up_after },
    async (tx, proposal) => {
      const changes = await changesOf(tx, shop, proposal.item_ids ?? [], clockOf(proposal));
      await insertTickets(
        tx,
        shop.id,
        await queueApproved(tx, key, changes, desk.settings.kind === 'builtin' && !source),
      );
    },
  );
}

/** The desk is read for each ticket, so that one which is removed gets no more of a long round. */
async function deskChannel(
  { db, settings, deskOf }: Dependencies,
  key: TicketKey,
): Promise<Channel<DeskTicket>> {
  const shop = await getShop(db, key.shop_id);
  const desk = connectionsOf(settings, shop).desk.settings;
  const { kind, timeout, settle_after } = desk;
  const confirm = (found: DeskRef): Promise<void> => confirmTicket(db, key, kind, found);
  return {
    ...deskOf(shop),
    name: kind,
    destination: destinationOf(desk),
    timeout,
    settle_after,
    away: 'desk_away',
    confirm,
  };
}

export async function sendTickets(dependencies: Dependencies, key: ProposalKey, pass: Pass): Promise<number> {
  const { db, settings, installationId, links } = dependencies;
  const [stored, shop] = await Promise.all([findInvestigation(db, key), getShop(db, key.shop_id)]);
  if (!stored) return 0;
  const link = (await links()).publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id);
  const origin = { ...key, installationId, link, approver: stored.decision?.approver ?? '' };
  const answersTo = await loadAnswers(db, shop, stored.item_ids ?? []);

  return sendPass(db, shop, stored, pass, {
    timeout: connectionsOf(settings, shop).desk.settings.timeout,
    async refresh(orderIds, work) {
      const refused = await rereadOrders(dependencies, shop.id, orderIds, work);
      for (const [order_id, reason] of refused)
        await noteError(db, ticketItem({ shop_id: shop.id, order_id }), reason);
      await queueApproved(db, key, await changesOf(db, shop, orderIds, clockOf(stored)));
      return (await settleConfirmed(db, key)).filter((id) => orderIds.includes(id) && !refused.has(id));
    },
    async send(order_id, { signal }) {
      const item = stored.report?.find((each) => each.order_id === order_id);
      if (!item) return 'done';
      const ticket = { shop_id: shop.id, order_id };
      const wish: Wish<DeskTicket> = {
        workflow_id: key.workflow_id,
        body: {
          ...deskTicketOf(origin, item, answersTo(order_id), WORDS[shop.language]),
          timestamp: new Date().toISOString(),
        },
        findChange: async () =>
          (await changesOf(db, await getShop(db, shop.id), [order_id], clockOf(stored))).get(order_id),
      };
      return sendItem(db, await deskChannel(dependencies, ticket), ticketItem(ticket), wish, signal);
    },
  });
}

/** Asks the desks about the tickets that were left in doubt. It never sends one. */
export async function lookUpDoubts(dependencies: Dependencies, signal: AbortSignal): Promise<void> {
  const { db } = dependencies;
  for (const key of await takeDueLookUps(db, 'investigation')) {
    signal.throwIfAborted();
    const channel = await deskChannel(dependencies, { shop_id: key.shop_id, order_id: key.item_id });
    await sendItem(db, channel, key, undefined, signal).catch((error: unknown) => {
      if (!(error instanceof ShipwatchError)) throw error;
    });
  }
}
