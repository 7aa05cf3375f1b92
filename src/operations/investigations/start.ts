import { createHash } from 'node:crypto';
import type { Input } from '../../contract/index.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { criteriaOf, looksAhead, type Period, periodOf } from '../../domain/orders/criteria.js';
import { MAX_REPORT_ORDERS } from '../../domain/proposals/decision.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { workflowIdOf } from '../../domain/proposals/ids.js';
import { batchTooLarge } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import { countOverdue } from '../../store/orders/overdue.js';
import { findOverdue } from '../../store/orders/ranked.js';
import { claimProposal, findProposal, type Proposal } from '../../store/proposals/proposals.js';
import { shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { answerRequest, requireProposal } from '../proposals/gate.js';
import { INVESTIGATIONS } from './read.js';

type Request = Input<'startInvestigation'>;

/** Two spellings of one request hash alike. A request that leaves `as_of` out stays the same as time passes. */
function hashOf(request: Request, { paid_from, paid_to, as_of, priority, fulfiller }: Period): string {
  const meaning = [paid_from, paid_to, request.as_of ? as_of.getTime() : null, request.auto_resume];
  // Added only when given, so that a request from before there were such filters keeps its hash.
  const focus = priority || fulfiller ? [priority, fulfiller] : [];
  const chosen = request.order_ids ? [[...new Set(request.order_ids)].sort()] : [];
  return createHash('sha256')
    .update(JSON.stringify([...meaning, ...focus, ...chosen]))
    .digest('hex');
}

/** A report that quietly lacked a chosen order would read as if nothing were wrong with it. */
async function requireOverdue({ db }: Call, shop: Shop, period: Period, among: string[]): Promise<void> {
  const { orders } = await findOverdue(db, shop, period, { among });
  const ids = among.filter((id) => !orders.some(({ order }) => order.order_id === id));
  if (ids.length > 0)
    throw new ReasonError('VALIDATION_FAILED', { code: 'not_overdue', ids }, '', { fields: ['order_ids'] });
}

/** The request is checked first, so that a refused request leaves its id free. */
async function claim(
  call: Call,
  shop: Shop,
  key: ProposalKey,
  request: Request,
  period: Period,
): Promise<Proposal> {
  if (looksAhead(period, new Date()))
    throw new ReasonError('VALIDATION_FAILED', { code: 'future_investigation' }, '', { fields: ['as_of'] });
  const { total, leftOut } = await (period.priority
    ? findOverdue(call.db, shop, period, {})
    : countOverdue(call.db, shop, period));
  if (request.order_ids) await requireOverdue(call, shop, period, request.order_ids);
  else if (total > MAX_REPORT_ORDERS) throw batchTooLarge(total);
  const row = {
    ...key,
    request_id: request.request_id,
    request_hash: hashOf(request, period),
    auto_resume: request.auto_resume,
    item_ids: request.order_ids,
    criteria: JSON.stringify(criteriaOf(shop, period, { total, leftOut }, new Date())),
  };
  const claimed = await claimProposal(call.db, row, call.caller.name);
  if (claimed) call.markAs('created');
  return claimed ?? requireProposal(call, 'investigation', key);
}

export const startInvestigation: Operation<'startInvestigation'> = async (call, request) => {
  const period = periodOf(request, new Date());
  const shop = await shopOf(call, request.shop);
  const key = { shop_id: shop.id, workflow_id: workflowIdOf('inv', shop.id, request.request_id) };
  const proposal = (await findProposal(call.db, key)) ?? (await claim(call, shop, key, request, period));
  return answerRequest(call, INVESTIGATIONS, proposal, hashOf(request, period));
};
