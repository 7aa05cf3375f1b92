import { Context } from '@temporalio/activity';
import { CONSOLE } from '../contract/console.js';
import type { Notice } from '../desks/notices/notice.js';
import { sendNotice } from '../desks/notices/send-notice.js';
import { askingText, dueSoonText, resultText, stillLateText, sweepText } from '../desks/notices/text.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { type Reason, reasonOf } from '../domain/common/reasons.js';
import type { InvestigationEvent } from '../domain/investigations/start.js';
import { periodOf } from '../domain/orders/criteria.js';
import { WORDS } from '../domain/words/index.js';
import { settingsOfShop } from '../settings/settings.js';
import { audit, SYSTEM, timelineOf } from '../store/audit.js';
import { findInvestigation, type InvestigationKey } from '../store/investigations.js';
import { outcomesOf } from '../store/outcomes.js';
import { selectDueSoon } from '../store/overdue.js';
import { getShop } from '../store/shops.js';
import { findSweep, type SweepKey } from '../store/sweeps.js';
import { raiseLateTickets } from '../store/ticket-life.js';
import type { Dependencies } from './dependencies.js';
import { withHeartbeat } from './heartbeat.js';

/** Tells one notice of an investigation from another. Each round of ticketing can have a result. */
type Occasion = Pick<Extract<Reason, { code: 'notice' }>, 'event' | 'status' | 'round'>;

const idOf = ({ event, status, round }: Occasion): string =>
  status ? `${event} (${status}, round ${round})` : event;

/**
 * Sends to each channel that the timeline does not name yet, so that a retry repeats only what failed.
 * A refusal goes on the timeline at once, and an outage does on the last attempt.
 */
async function broadcast(
  { db, settings, readSecret, installationId }: Dependencies,
  { shop_id, workflow_id }: InvestigationKey,
  occasion: Occasion,
  content: Pick<Notice, 'title' | 'lines' | 'link'>,
): Promise<void> {
  const id = idOf(occasion);
  const notice = {
    ...content,
    event: occasion.event,
    shop: shop_id,
    id: `${installationId} ${workflow_id} ${id}`,
  };
  const timeline = await timelineOf(db, { shop_id, workflow_id });
  const done = timeline.flatMap(({ reason }) =>
    reason?.code === 'notice' && idOf(reason) === id ? reason.place : [],
  );
  const { attempt, retryPolicy } = Context.current().info;
  let outage: ShipwatchError | undefined;
  for (const [index, channel] of settingsOfShop(settings, shop_id).notices.entries()) {
    if (done.includes(index + 1)) continue;
    const reason: Reason = { code: 'notice', ...occasion, channel: channel.kind, place: index + 1 };
    const entry = { shop_id, workflow_id, actor: SYSTEM };
    try {
      await withHeartbeat(({ signal }) => sendNotice(channel, readSecret, notice, signal));
      await audit(db, { ...entry, action: 'notice_sent', reason });
    } catch (error) {
      if (!(error instanceof ShipwatchError)) throw error;
      if (error.retryable && attempt !== retryPolicy?.maximumAttempts) outage ??= error;
      else
        await audit(db, {
          ...entry,
          action: 'notice_failed',
          reason: { ...reason, because: reasonOf(error) },
        });
    }
  }
  if (outage) throw outage;
}

export async function notify(
  dependencies: Dependencies,
  key: InvestigationKey,
  event: InvestigationEvent,
): Promise<void> {
  const { db, links } = dependencies;
  const [stored, shop] = await Promise.all([findInvestigation(db, key), getShop(db, key.shop_id)]);
  // Nobody is asked for a decision that has been made meanwhile, or told a result that is being worked on again.
  if (!stored || (event === 'result' ? stored.status === 'ticketing' : stored.status !== 'awaiting_approval'))
    return;
  const words = WORDS[shop.language];
  const link = (await links()).publicUrl + CONSOLE.investigation(key.shop_id, key.workflow_id);
  if (event !== 'result')
    return broadcast(dependencies, key, { event }, { link, ...askingText(event, stored, words) });
  const text = resultText(stored, await outcomesOf(db, key, stored.order_ids ?? []), words);
  return broadcast(
    dependencies,
    key,
    { event, status: stored.status, round: stored.rounds },
    { link, ...text },
  );
}

/** One notice for a whole sweep, if it has something to ask or to warn of, and one for what is due soon. */
export async function notifySweep(dependencies: Dependencies, key: SweepKey): Promise<void> {
  const { db, settings, links } = dependencies;
  const [sweep, shop] = await Promise.all([findSweep(db, key), getShop(db, key.shop_id)]);
  if (!sweep) return;
  const link = (await links()).publicUrl + CONSOLE.sweep(key.shop_id, key.sweep_id);
  const tell = (event: 'sweep' | 'due_soon', text: Pick<Notice, 'title' | 'lines'>): Promise<void> =>
    broadcast(
      dependencies,
      { shop_id: key.shop_id, workflow_id: key.sweep_id },
      { event },
      { link, ...text },
    );

  const { due_soon } = settingsOfShop(settings, shop.id);
  // On data that is too old for the sweep, these orders may well have shipped.
  const soon =
    due_soon && sweep.status === 'done'
      ? await selectDueSoon(db, shop, periodOf(sweep, new Date()), due_soon)
      : [];
  const sends = [
    ...(sweep.reason || sweep.counts?.investigated
      ? [tell('sweep', sweepText(sweep, WORDS[shop.language]))]
      : []),
    ...(due_soon && soon.length > 0 ? [tell('due_soon', dueSoonText(shop, soon, due_soon))] : []),
  ];
  // Both end before a failure is thrown, so that the retry knows what was sent.
  await Promise.allSettled(sends);
  await Promise.all(sends);
}

export async function notifyStillLate(dependencies: Dependencies, key: InvestigationKey): Promise<void> {
  const { db, links } = dependencies;
  const shop = await getShop(db, key.shop_id);
  const tickets = await raiseLateTickets(db, shop, key.workflow_id);
  if (tickets.length === 0) return;
  const link = (await links()).publicUrl + CONSOLE.ticketsOf(key.shop_id, key.workflow_id);
  await broadcast(dependencies, key, { event: 'still_late' }, { link, ...stillLateText(shop, tickets) });
}

export function recordNoticeFailure(
  { db }: Dependencies,
  { shop_id, workflow_id }: InvestigationKey,
  reason: Reason,
): Promise<void> {
  return audit(db, { shop_id, workflow_id, actor: SYSTEM, action: 'notice_failed', reason });
}
