import { CONSOLE } from '../../contract/console.js';
import type { NoticeText } from '../../desks/notices/text.js';
import {
  askingText,
  chaseAskingText,
  chaseResultText,
  resultText,
  stillLateText,
  unfinishedText,
} from '../../desks/notices/text.js';
import type { Reason } from '../../domain/common/reasons.js';
import type { GateEvent, ProposalKey } from '../../domain/proposals/gate.js';
import { EXPIRABLE } from '../../domain/proposals/status.js';
import type { Words } from '../../domain/words/en.js';
import { WORDS } from '../../domain/words/index.js';
import { audit, SYSTEM } from '../../store/audit.js';
import { selectMessages } from '../../store/chases/messages.js';
import type { Db } from '../../store/db.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { findInvestigation, findProposal } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import { ticketsToTell } from '../../store/tickets/follow-up.js';
import { ticketOutcomes } from '../../store/tickets/tickets.js';
import type { Dependencies } from '../dependencies.js';
import { broadcast } from './broadcast.js';
import { isUndecidedBatch, ordersInSweep, shareResult } from './sweep-notices.js';

/** Undefined where there is nothing to tell any more. */
async function textFor(
  db: Db,
  proposal: Proposal,
  event: GateEvent,
  words: Words,
): Promise<NoticeText | undefined> {
  const { kind, status } = proposal;
  const speaksForSweep = isUndecidedBatch(proposal);
  const count = speaksForSweep ? await ordersInSweep(db, proposal) : proposal.item_ids?.length;
  if (speaksForSweep && count === undefined) return undefined;

  if (event === 'result') {
    if (status === 'ticketing') return undefined;
    return kind === 'chase'
      ? chaseResultText(proposal, await selectMessages(db, proposal.shop_id, proposal), words)
      : resultText(proposal, proposal.rounds > 0 ? await ticketOutcomes(db, proposal) : [], words);
  }
  if (status !== 'awaiting_approval')
    return event === 'reminder' && EXPIRABLE.includes(status) ? unfinishedText(proposal, words) : undefined;
  if (kind === 'chase')
    return chaseAskingText(event, proposal, await selectMessages(db, proposal.shop_id, proposal), words);
  const report = (await findInvestigation(db, proposal))?.report ?? [];
  return askingText(event, { ...proposal, report, count: count ?? 0 }, words);
}

export async function notify(dependencies: Dependencies, key: ProposalKey, event: GateEvent): Promise<void> {
  const { db, links } = dependencies;
  const [proposal, shop] = await Promise.all([findProposal(db, key), getShop(db, key.shop_id)]);
  if (!proposal || (event === 'result' && (await shareResult(dependencies, shop, proposal)))) return;
  const text = await textFor(db, proposal, event, WORDS[shop.language]);
  if (!text) return;
  const { kind, status, rounds, sweep_id } = proposal;
  const page =
    sweep_id && status === 'awaiting_approval'
      ? CONSOLE.sweep(shop.id, sweep_id)
      : CONSOLE[kind](shop.id, key.workflow_id);
  const occasion = status === 'awaiting_approval' ? { event } : { event, status, round: rounds };
  await broadcast(dependencies, key, occasion, { link: (await links()).publicUrl + page, ...text });
}

export async function notifyRaised(
  dependencies: Dependencies,
  key: ProposalKey,
  raisedAt: number,
): Promise<void> {
  const { db, links } = dependencies;
  const [shop, tickets] = await Promise.all([getShop(db, key.shop_id), ticketsToTell(db, key.shop_id)]);
  if (tickets.length === 0) return;
  const link = (await links()).publicUrl + CONSOLE.raisedTickets(shop.id);
  const occasion = { event: 'still_late', status: 'raised', round: raisedAt } as const;
  await broadcast(dependencies, key, occasion, { link, ...stillLateText(shop, tickets) });
}

export function recordNoticeFailure(
  { db }: Dependencies,
  { shop_id, workflow_id }: ProposalKey,
  reason: Reason,
): Promise<void> {
  return audit(db, { shop_id, workflow_id, actor: SYSTEM, action: 'notice_failed', reason });
}
