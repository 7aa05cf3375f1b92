import { createHash } from 'node:crypto';
import type { Input } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { MAX_REPORT_ORDERS } from '../../domain/investigations/decision.js';
import { workflowIdOf } from '../../domain/investigations/investigation.js';
import { criteriaOf, looksAhead, type Period, periodOf } from '../../domain/orders/criteria.js';
import { batchTooLarge } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import {
  claimInvestigation,
  findHead,
  type InvestigationHead,
  type InvestigationKey,
} from '../../store/investigations.js';
import { countOverdue } from '../../store/overdue.js';
import { findOverdue } from '../../store/ranked.js';
import { shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { headOf, viewOf, viewOnce } from './read.js';
import { startWorkflow } from './workflow.js';

type Request = Input<'startInvestigation'>;

/** Two spellings of one request hash alike. A request that leaves `as_of` out stays the same as time passes. */
function hashOf(request: Request, { paid_from, paid_to, as_of, priority, fulfiller }: Period): string {
  const meaning = [paid_from, paid_to, request.as_of ? as_of.getTime() : null, request.auto_resume];
  // Added only when given, so that a request from before there were such filters keeps its hash.
  const focus = priority || fulfiller ? [priority, fulfiller] : [];
  return createHash('sha256')
    .update(JSON.stringify([...meaning, ...focus]))
    .digest('hex');
}

/** The request is checked first, so that a refused request leaves its id free. */
async function claim(
  call: Call,
  shop: Shop,
  key: InvestigationKey,
  request: Request,
  period: Period,
): Promise<InvestigationHead> {
  if (looksAhead(period, new Date()))
    throw new ReasonError('VALIDATION_FAILED', { code: 'future_investigation' }, '', { fields: ['as_of'] });
  const { total, leftOut } = await (period.priority
    ? findOverdue(call.db, shop, period, {})
    : countOverdue(call.db, shop, period));
  if (total > MAX_REPORT_ORDERS) throw batchTooLarge(total);
  const row = {
    ...key,
    request_id: request.request_id,
    request_hash: hashOf(request, period),
    auto_resume: request.auto_resume,
    criteria: JSON.stringify(criteriaOf(shop, period, { total, leftOut }, new Date())),
  };
  const claimed = await claimInvestigation(call.db, row, call.caller.name);
  if (claimed) call.markAs('created');
  return claimed ?? headOf(call, key);
}

export const startInvestigation: Operation<'startInvestigation'> = async (call, request) => {
  const period = periodOf(request, new Date());
  const shop = await shopOf(call, request.shop);
  const key = { shop_id: shop.id, workflow_id: workflowIdOf('inv', shop.id, request.request_id) };
  const head = (await findHead(call.db, key)) ?? (await claim(call, shop, key, request, period));
  if (head.request_hash !== hashOf(request, period)) {
    throw new ShipwatchError(
      'REQUEST_CONFLICT',
      'This request_id was used with other parameters. Repeat those, or take a new request_id for a new task.',
      { workflow_id: head.workflow_id },
    );
  }
  if (head.status !== 'investigating') return viewOf(call, key);
  await startWorkflow(call, head);
  return viewOnce(call, key, ({ status }) => status !== 'investigating');
};
