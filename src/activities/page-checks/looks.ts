import { ShipwatchError } from '../../domain/common/errors.js';
import { describeFailure, type Reason } from '../../domain/common/reasons.js';
import type { CheckJob, CheckJobResult } from '../../domain/page-checks/job.js';
import type { Db } from '../../store/db.js';
import { seenWithin } from '../../store/installation.js';
import { findOrder } from '../../store/orders/orders.js';
import { answerLook, findLook, type LookKey } from '../../store/page-checks/looks.js';
import { findTicket } from '../../store/tickets/tickets.js';
import { tryCheck } from '../../verify/drafting/trial.js';
import { findCheck, findSite } from '../../verify/registry.js';
import type { StoreKey } from '../../verify/settings.js';
import type { Dependencies } from '../dependencies.js';
import { withHeartbeat } from '../heartbeat.js';
import { savedSessionOf, withScreenshot } from './browser-access.js';

async function readStore(db: Db, shopId: string, key: StoreKey, orderId: string): Promise<string | null> {
  if (key === 'ticket.id') return (await findTicket(db, shopId, orderId))?.ticket_id ?? null;
  const order = await findOrder(db, shopId, orderId);
  const values = {
    'order.status': order?.status,
    'order.amount': order?.amount,
    'order.paid_at': order?.paid_at?.toISOString(),
  };
  return values[key] ?? null;
}

async function look(
  dependencies: Dependencies,
  { shop_id, member_id, request }: { shop_id: string; member_id: string; request: CheckJob },
  signal: AbortSignal,
): Promise<CheckJobResult> {
  const { db, settings, checker, readSecret } = dependencies;
  if (request.tool === 'verify' || request.tool === 'test') {
    const { site, check } = findCheck(settings, shop_id, request.input.action);
    const caller = await savedSessionOf(dependencies, { shop_id, member_id, site: check.site });
    const fromStore = (key: StoreKey, id: string): Promise<string | null> => readStore(db, shop_id, key, id);
    const asked = { ...request.input, site, check, secret: readSecret, readStore: fromStore };
    if (request.tool === 'test') return { result: await tryCheck(checker, asked, { caller, signal }) };
    const checked = await checker.verify(asked, { caller, signal });
    return { result: await withScreenshot(dependencies, shop_id, checked, { subject: asked.business_id }) };
  }
  const site = findSite(settings, shop_id, request.input.site);
  const call = {
    caller: await savedSessionOf(dependencies, { shop_id, member_id, site: request.input.site }),
    signal,
  };
  if (request.tool === 'read') return { result: await checker.readPageText(site, request.input, call) };
  const checked =
    request.tool === 'contains'
      ? await checker.assertPageContains(site, request.input, call)
      : await checker.assertElementState(site, request.input, call);
  return { result: await withScreenshot(dependencies, shop_id, checked) };
}

/** A browser that failed is tried again. A page has had its whole timeout, so its error is stored as the result. */
export async function lookAtPage(dependencies: Dependencies, key: LookKey): Promise<void> {
  const stored = await findLook(dependencies.db, key);
  if (!stored || stored.answer) return;
  const answer = await withHeartbeat(({ signal }) => look(dependencies, stored, signal)).catch(
    (error: unknown) => {
      if (!(error instanceof ShipwatchError) || error.code === 'UNAVAILABLE' || error.extra.why === 'browser')
        throw error;
      return { problem: { ...error.extra, code: error.code, detail: error.message } };
    },
  );
  await answerLook(dependencies.db, key, answer);
}

export function failLook({ db }: Dependencies, key: LookKey, reason: Reason): Promise<void> {
  return answerLook(db, key, { problem: describeFailure(reason, 'en') });
}

export function hasBrowserWorker({ db }: Dependencies): Promise<boolean> {
  return seenWithin(db, 'browser_seen_at', 30);
}
