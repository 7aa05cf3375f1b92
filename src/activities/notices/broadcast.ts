import { Context } from '@temporalio/activity';
import type { Notice } from '../../desks/notices/notice.js';
import { sendNotice } from '../../desks/notices/send-notice.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Reason } from '../../domain/common/reasons.js';
import { reasonOf } from '../../domain/common/reasons.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { connectionsOf, placeOfNotice } from '../../settings/connections.js';
import { audit, SYSTEM, timelineOf } from '../../store/audit.js';
import { getShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';
import { withHeartbeat } from '../heartbeat.js';

/** Tells one notice of a workflow from another. Each round of sending can have a result. */
type Occasion = Pick<Extract<Reason, { code: 'notice' }>, 'event' | 'status' | 'round'>;

const idOf = ({ event, status, round }: Occasion): string =>
  status ? `${event} (${status}, round ${round})` : event;

/**
 * Sends to each channel that the timeline does not name yet, so that a retry repeats only what failed.
 * A refusal goes on the timeline at once, and an outage does on the last attempt.
 */
export async function broadcast(
  { db, settings, accessTo, installationId }: Dependencies,
  { shop_id, workflow_id }: ProposalKey,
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
  for (const channel of connectionsOf(settings, await getShop(db, shop_id)).notices) {
    const place = placeOfNotice(channel);
    if (done.includes(place)) continue;
    const reason: Reason = { code: 'notice', ...occasion, channel: channel.settings.kind, place };
    const entry = { shop_id, workflow_id, actor: SYSTEM };
    try {
      await withHeartbeat(({ signal }) =>
        sendNotice(channel.settings, accessTo(shop_id, channel), notice, signal),
      );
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
