import { CONSOLE } from '../contract/console.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { plural } from '../domain/common/text.js';
import type { Failure } from '../domain/investigations/investigation.js';
import type { Status } from '../domain/investigations/status.js';
import { deskTicketOf } from '../domain/tickets/delivery.js';
import { WORDS } from '../domain/words/index.js';
import { type Settings, settingsOfShop } from '../settings/settings.js';
import type { Db } from '../store/db.js';
import { failPending } from '../store/deliveries.js';
import { beginTicketing, findInvestigation, move } from '../store/investigations.js';
import {
  forgetFailures,
  giveUpOn,
  recordIntents,
  settleConfirmed,
  tallyOutcomes,
} from '../store/outcomes.js';
import { getShop } from '../store/shops.js';
import { deliver } from './delivery.js';
import type { Dependencies, Key } from './dependencies.js';
import { withHeartbeat } from './heartbeat.js';

/** Where ticketing stands once nothing more will be sent. `ticketing` means that only the page check is left. */
async function conclude(tx: Db, settings: Settings, key: Key, failure?: Failure): Promise<Status> {
  const { tickets, unsettled, cause } = await tallyOutcomes(tx, key.workflow_id);
  if (unsettled > 0) {
    const error = failure ?? {
      code: 'TICKETS_UNCONFIRMED',
      detail: `${plural(unsettled, 'ticket')} could not be confirmed. ${cause}`,
    };
    return (
      await move(tx, key, {
        from: ['ticketing'],
        to: 'blocked',
        set: { error: JSON.stringify(error) },
        detail: error.detail,
      })
    ).status;
  }
  if (settings.verify_tickets && tickets > 0) return 'ticketing';
  return (await move(tx, key, { from: ['ticketing'], to: 'completed' })).status;
}

/**
 * Begins ticketing, in one transaction. With the built-in desk and no live source that is all of it. Otherwise
 * `deliver_for_ms` says how long to keep trying.
 */
export function openTickets(
  { db, settings }: Dependencies,
  key: Key,
): Promise<{ status: Status; deliver_for_ms?: number }> {
  const { desk, source } = settingsOfShop(settings, key.shop_id);
  return db.transaction().execute(async (tx) => {
    const status = await beginTicketing(tx, key);
    if (status !== 'ticketing') return { status };
    await forgetFailures(tx, key.workflow_id);
    await recordIntents(tx, key, desk.kind === 'builtin' && !source);
    if ((await settleConfirmed(tx, key)).length > 0) return { status, deliver_for_ms: desk.give_up_after };
    return { status: await conclude(tx, settings, key) };
  });
}

/**
 * One pass over the orders still to settle. Gives how many are left. One order's failure does not stop the
 * others; bad credentials do, and are not retried.
 */
export function deliverTickets(dependencies: Dependencies, key: Key, withinMs: number): Promise<number> {
  const { db, installationId, links } = dependencies;
  const deadline = Date.now() + withinMs;
  return withHeartbeat(async (signal) => {
    const [stored, shop, { publicUrl }] = await Promise.all([
      findInvestigation(db, key),
      getShop(db, key.shop_id),
      links(),
    ]);
    const link = publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id);
    const origin = { ...key, installationId, link, approver: stored?.decision?.approver ?? '' };
    const unsettled = await settleConfirmed(db, key);
    for (const item of stored?.report?.filter(({ order_id }) => unsettled.includes(order_id)) ?? []) {
      const ticket = { shop_id: key.shop_id, order_id: item.order_id };
      const wish = { workflow_id: key.workflow_id, body: deskTicketOf(origin, item, WORDS[shop.language]) };
      await deliver(dependencies, ticket, wish, signal).catch(async (error: unknown) => {
        if (!(error instanceof ShipwatchError) || error.code === 'BAD_CREDENTIALS') throw error;
        if (!error.retryable) await failPending(db, ticket, key.workflow_id);
      });
      signal.throwIfAborted();
      if (Date.now() > deadline) break;
    }
    return (await settleConfirmed(db, key)).length;
  });
}

export function finishDelivery({ db, settings }: Dependencies, key: Key, failure?: Failure): Promise<Status> {
  return db.transaction().execute(async (tx) => {
    await giveUpOn(tx, key, await settleConfirmed(tx, key), failure?.detail ?? null);
    return conclude(tx, settings, key, failure);
  });
}
