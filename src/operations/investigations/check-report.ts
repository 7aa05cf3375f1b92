import type { Input } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { wrongStatus } from '../../domain/investigations/investigation.js';
import type { Criteria } from '../../domain/orders/criteria.js';
import { checkClaims, MAX_CLAIMED_ORDERS, type OnRecord } from '../../domain/reports/claims.js';
import { findTicket } from '../../store/tickets/tickets.js';
import type { Call, Operation } from '../context.js';
import { listOverdue } from '../orders/overdue.js';
import { proposalKey } from '../proposals/gate.js';
import { viewOf } from './read.js';

type Scope = Omit<Input<'checkReport'>, 'orders'>;

/** An investigation's frozen report, or else the list as it is now. */
async function overdueIn(
  call: Call,
  { shop, workflow_id, ...period }: Scope,
): Promise<{ overdue: OnRecord['overdue']; criteria: Criteria }> {
  if (workflow_id) {
    if (Object.values(period).some(Boolean)) {
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        'Give workflow_id, or days, filters and as_of, but not both.',
      );
    }
    const view = await viewOf(call, proposalKey(call, { shop, workflow_id }));
    if (!view.report) throw wrongStatus('verified', view);
    return { overdue: view.report.items, criteria: view.criteria };
  }
  const query = { shop, ...period, limit: MAX_CLAIMED_ORDERS, with_evidence: true };
  const { total, items, criteria } = await listOverdue(call, query);
  if (total > MAX_CLAIMED_ORDERS) {
    throw new ShipwatchError(
      'TOO_LARGE',
      `${total} orders are overdue, and one check takes ${MAX_CLAIMED_ORDERS}. Check fewer days at a time.`,
    );
  }
  return {
    overdue: items.map(({ order_id, findings = [], signs = [], answers }) => ({
      order_id,
      findings,
      signs,
      answers,
    })),
    criteria,
  };
}

export const checkReport: Operation<'checkReport'> = async (call, { orders, ...scope }) => {
  const { overdue, criteria } = await overdueIn(call, scope);
  const tickets: OnRecord['tickets'] = [];
  for (const { order_id } of orders.filter(({ ticket_id }) => ticket_id)) {
    const ticket = await findTicket(call.db, criteria.shop, order_id);
    if (ticket) tickets.push(ticket);
  }
  const issues = checkClaims(orders, { overdue, tickets });
  return { passed: issues.length === 0, overdue_count: overdue.length, issues, criteria };
};
