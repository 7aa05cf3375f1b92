import { createHash } from 'node:crypto';
import { nextOffset } from '../../contract/endpoint.js';
import type { ChaseScope } from '../../domain/chases/asking.js';
import { Duration } from '../../domain/common/duration.js';
import { parseInput } from '../../domain/common/text.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import { workflowIdOf } from '../../domain/proposals/ids.js';
import type { Shop } from '../../domain/shops/shop.js';
import { chaseCriteria, claimChase } from '../../store/chases/chases.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { findProposal, pageOfProposals } from '../../store/proposals/proposals.js';
import { shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { requireOrders } from '../orders/filters.js';
import { decideProposal, signalsFor } from '../proposals/decide.js';
import {
  answerRequest,
  cancelProposal,
  proposalKey,
  requireProposal,
  resumeProposal,
} from '../proposals/gate.js';
import { CHASES, chaseSummary, viewChase } from './view.js';

/** The request is checked first, so that a refused request leaves its id free. */
async function claim(
  call: Call,
  shop: Shop,
  row: ProposalKey & { request_id: string; request_hash: string },
  scope: ChaseScope,
): Promise<Proposal> {
  const { db } = call;
  await requireOrders(db, shop.id, scope.order_ids ?? []);
  const criteria = JSON.stringify(await chaseCriteria(db, shop, scope.fulfillers));
  const claimed = await db
    .transaction()
    .execute((tx) => claimChase(tx, { ...row, criteria }, scope, call.caller.name));
  if (claimed) call.markAs('created');
  return claimed ?? requireProposal(call, 'chase', row);
}

export const startChase: Operation<'startChase'> = async (
  call,
  { request_id, fulfiller, order_ids, due_within, shop: named },
) => {
  const shop = await shopOf(call, named);
  const scope: ChaseScope = {
    is_automatic: false,
    fulfillers: fulfiller ? [fulfiller] : null,
    order_ids: order_ids ? [...new Set(order_ids)].sort() : null,
    due_within_ms: due_within ? parseInput(Duration, due_within) : 0,
  };
  const request_hash = createHash('sha256').update(JSON.stringify(scope)).digest('hex');
  const key = { shop_id: shop.id, workflow_id: workflowIdOf('chase', shop.id, request_id) };
  const proposal =
    (await findProposal(call.db, key)) ??
    (await claim(call, shop, { ...key, request_id, request_hash }, scope));
  return answerRequest(call, CHASES, proposal, request_hash);
};

export const listChases: Operation<'listChases'> = async (call, { status, limit, offset = 0, ...input }) => {
  const shop = await shopOf(call, input.shop);
  const { total, rows } = await pageOfProposals(call.db, shop.id, 'chase', { status, limit, offset });
  const items = rows.map((row) => chaseSummary(row, shop.time_zone, input.lang ?? shop.language));
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};

export const getChase: Operation<'getChase'> = (call, input) =>
  viewChase(call, proposalKey(call, input), input.lang);

export const decideChase: Operation<'decideChase'> = (call, asked) => decideProposal(call, CHASES, asked);

export const prepareChaseSignal: Operation<'prepareChaseSignal'> = (call, input) =>
  signalsFor(call, 'chase', input);

export const resumeChase: Operation<'resumeChase'> = (call, ref) => resumeProposal(call, CHASES, ref);

export const cancelChase: Operation<'cancelChase'> = (call, ref) => cancelProposal(call, CHASES, ref);
