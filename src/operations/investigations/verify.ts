import { randomUUID } from 'node:crypto';
import { ShipwatchError } from '../../domain/common/errors.js';
import { errorOf } from '../../domain/common/problem.js';
import { describeFailure } from '../../domain/common/reasons.js';
import { stillWorking, wrongStatus } from '../../domain/investigations/investigation.js';
import { mayActAs } from '../../domain/shops/access.js';
import type { verifyTickets } from '../../workflows/page-checks.js';
import type { Operation } from '../context.js';
import { proposalKey } from '../proposals/gate.js';
import { resultWithinTime, startOnce } from '../temporal.js';
import { viewOf } from './read.js';

export const verifyInvestigation: Operation<'verifyInvestigation'> = async (call, input) => {
  const key = proposalKey(call, input);
  const before = await viewOf(call, key);
  if (before.pruned_at || (before.status !== 'unverified' && before.status !== 'completed'))
    throw wrongStatus('verified', before);
  if (!before.tickets.some(({ ticket_id }) => ticket_id !== null)) {
    throw new ShipwatchError('WRONG_STATUS', 'Every order was skipped, so there is no ticket to look for.');
  }
  const workflowId = `${key.workflow_id}-check-${randomUUID()}`;
  const { member_id, name } = call.caller;
  const asker = mayActAs(call.caller, ['approver']) ? { shop_id: key.shop_id, member_id, name } : undefined;
  await startOnce(call, 'verifyTickets', {
    shopId: key.shop_id,
    workflowId,
    args: [key, asker],
    staticSummary: 'Look at the ticket page again',
  });
  const result = await resultWithinTime<typeof verifyTickets>(call, workflowId);
  // Answering with the earlier pass would look like a new one.
  if (result?.reason && result.status === 'completed') {
    const { code, detail } = describeFailure(result.reason, 'en');
    throw errorOf({ code, detail: `${detail} There is no new verdict, so it stays completed.` });
  }
  const after = await viewOf(call, key);
  if (result) return after;
  call.markAs('accepted');
  return stillWorking(after, 'investigation');
};
