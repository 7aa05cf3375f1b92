import { CONSOLE } from '../../contract/console.js';
import type { Notice } from '../../desks/notices/notice.js';
import type { NoticeText } from '../../desks/notices/text.js';
import {
  askingText,
  chaseAskingText,
  chaseResultText,
  dueSoonText,
  resultText,
  stillLateText,
  sweepText,
  unfinishedText,
} from '../../desks/notices/text.js';
import type { Reason } from '../../domain/common/reasons.js';
import { periodOf } from '../../domain/orders/criteria.js';
import type { GateEvent, ProposalKey } from '../../domain/proposals/gate.js';
import type { Status } from '../../domain/proposals/status.js';
import { EXPIRABLE } from '../../domain/proposals/status.js';
import type { Words } from '../../domain/words/en.js';
import { WORDS } from '../../domain/words/index.js';
import { settingsOfShop } from '../../settings/settings.js';
import { audit, SYSTEM } from '../../store/audit.js';
import { selectMessages } from '../../store/chases/messages.js';
import type { Db } from '../../store/db.js';
import { selectDueSoon } from '../../store/orders/overdue.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { findInvestigation, findProposal, proposalsOfSweep } from '../../store/proposals/proposals.js';
import { findSweep, type SweepKey } from '../../store/proposals/sweeps.js';
import { getShop } from '../../store/shops/shops.js';
import { ticketsToTell } from '../../store/tickets/follow-up.js';
import { ticketOutcomes } from '../../store/tickets/tickets.js';
import type { Dependencies } from '../dependencies.js';
import { broadcast } from './broadcast.js';

const UNDECIDED: Status[] = ['awaiting_approval', 'expired'];

const isUndecidedBatch = ({ kind, sweep_id, decision, status }: Proposal): boolean =>
  kind === 'investigation' && sweep_id !== null && !decision && UNDECIDED.includes(status);

/** The investigations of this proposal's sweep. */
async function batchesBeside(db: Db, { shop_id, sweep_id }: Proposal): Promise<Proposal[]> {
  const proposals = sweep_id ? await proposalsOfSweep(db, { shop_id, sweep_id }) : [];
  return proposals.filter(({ kind }) => kind === 'investigation');
}

/** A sweep's batches remind and expire together, so the first of them speaks for all. Gives the orders that they hold. */
async function ordersInSweep(db: Db, proposal: Proposal): Promise<number | undefined> {
  const undecided = (await batchesBeside(db, proposal)).filter(isUndecidedBatch);
  return undecided[0]?.workflow_id === proposal.workflow_id
    ? undecided.flatMap(({ item_ids }) => item_ids ?? []).length
    : undefined;
}

/** Chat bots take only a few messages a second, and twenty a minute. */
const MOST_RESULTS_OF_A_SWEEP = 5;
const WENT_AS_DECIDED: Status[] = ['completed', 'rejected'];
const STILL_TO_END: Status[] = ['awaiting_approval', 'approved', 'ticketing'];

/** The batches whose result this one tells. In a large sweep, the last to end speaks for all that went as decided. */
async function batchesToTell(db: Db, proposal: Proposal): Promise<Proposal[]> {
  if (!WENT_AS_DECIDED.includes(proposal.status)) return [proposal];
  const batches = await batchesBeside(db, proposal);
  if (batches.length <= MOST_RESULTS_OF_A_SWEEP) return [proposal];
  if (batches.some((batch) => STILL_TO_END.includes(batch.status))) return [];
  return batches.filter((batch) => WENT_AS_DECIDED.includes(batch.status));
}

async function ticketResultText(db: Db, proposal: Proposal, words: Words): Promise<NoticeText | undefined> {
  const batches = await batchesToTell(db, proposal);
  const sent = batches.filter(({ rounds }) => rounds > 0);
  const outcomes = await Promise.all(sent.map((batch) => ticketOutcomes(db, batch)));
  return batches.length > 0 ? resultText(sent[0] ?? proposal, outcomes.flat(), words) : undefined;
}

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
      : ticketResultText(db, proposal, words);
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
  const text = proposal && (await textFor(db, proposal, event, WORDS[shop.language]));
  if (!text) return;
  const { kind, status, rounds, sweep_id } = proposal;
  const page =
    sweep_id && status === 'awaiting_approval'
      ? CONSOLE.sweep(shop.id, sweep_id)
      : CONSOLE[kind](shop.id, key.workflow_id);
  const occasion = status === 'awaiting_approval' ? { event } : { event, status, round: rounds };
  await broadcast(dependencies, key, occasion, { link: (await links()).publicUrl + page, ...text });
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
