import { CONSOLE } from '../contract/console.js';
import type { Notice } from '../desks/notices/notice.js';
import { sendNotice } from '../desks/notices/send-notice.js';
import { askingText, resultText, sweepText } from '../desks/notices/text.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Failure } from '../domain/investigations/investigation.js';
import type { InvestigationEvent } from '../domain/investigations/start.js';
import { WORDS } from '../domain/words/index.js';
import { settingsOfShop } from '../settings/settings.js';
import { audit, SYSTEM, timelineOf } from '../store/audit.js';
import { findInvestigation, type InvestigationKey } from '../store/investigations.js';
import { outcomesOf } from '../store/outcomes.js';
import { getShop } from '../store/shops.js';
import { findSweep, type SweepKey } from '../store/sweeps.js';
import type { Dependencies } from './dependencies.js';
import { withHeartbeat } from './heartbeat.js';

/**
 * Sends to each channel that the timeline does not name yet, so that a retry repeats only what failed.
 * A refusal goes on the timeline at once; an outage is thrown, to be retried.
 */
async function broadcast(
  dependencies: Dependencies,
  key: InvestigationKey,
  label: string,
  content: Omit<Notice, 'id' | 'shop'>,
): Promise<void> {
  const { db, settings, readSecret, installationId } = dependencies;
  const { shop_id, workflow_id } = key;
  const notice = { ...content, shop: shop_id, id: `${installationId} ${workflow_id} ${label}` };
  const timeline = await timelineOf(db, key);
  const outages: ShipwatchError[] = [];
  for (const [index, channel] of settingsOfShop(settings, shop_id).notices.entries()) {
    const name = `${label}, to ${channel.kind} (${index + 1})`;
    if (timeline.some(({ detail }) => detail?.startsWith(name))) continue;
    const entry = { shop_id, workflow_id, actor: SYSTEM };
    try {
      await withHeartbeat((signal) => sendNotice(channel, readSecret, notice, signal));
      await audit(db, { ...entry, action: 'notice_sent', detail: name });
    } catch (error) {
      if (!(error instanceof ShipwatchError)) throw error;
      const detail = `${name}: ${error.message}`;
      if (error.retryable) outages.push(new ShipwatchError(error.code, detail, error.extra));
      else await audit(db, { ...entry, action: 'notice_failed', detail });
    }
  }
  if (outages[0])
    throw new ShipwatchError(
      outages[0].code,
      outages.map(({ message }) => message).join(' '),
      outages[0].extra,
    );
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
    return broadcast(dependencies, key, event, { event, link, ...askingText(event, stored, words) });
  const text = resultText(stored, await outcomesOf(db, key, stored.order_ids ?? []), words);
  return broadcast(dependencies, key, `result (${stored.status}, round ${stored.rounds})`, {
    event,
    link,
    ...text,
  });
}

/** One notice for a whole sweep, and none for a sweep that found nothing to ask and nothing wrong. */
export async function notifySweep(dependencies: Dependencies, key: SweepKey): Promise<void> {
  const [sweep, shop] = await Promise.all([
    findSweep(dependencies.db, key),
    getShop(dependencies.db, key.shop_id),
  ]);
  if (!sweep || (!sweep.error && !sweep.counts?.investigated)) return;
  const link = (await dependencies.links()).publicUrl + CONSOLE.sweep(key.shop_id, key.sweep_id);
  const content = { event: 'sweep' as const, link, ...sweepText(sweep, WORDS[shop.language]) };
  return broadcast(dependencies, { shop_id: key.shop_id, workflow_id: key.sweep_id }, 'sweep', content);
}

export function recordNoticeFailure(
  { db }: Dependencies,
  { shop_id, workflow_id }: InvestigationKey,
  { detail }: Failure,
): Promise<void> {
  return audit(db, { shop_id, workflow_id, actor: SYSTEM, action: 'notice_failed', detail });
}
