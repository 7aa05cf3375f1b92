import { CONSOLE } from '../../contract/console.js';
import type { Notice } from '../../desks/notices/notice.js';
import { dueSoonText, resultText, sweepText } from '../../desks/notices/text.js';
import { periodOf } from '../../domain/orders/criteria.js';
import type { Status } from '../../domain/proposals/status.js';
import type { Shop } from '../../domain/shops/shop.js';
import { WORDS } from '../../domain/words/index.js';
import { settingsOfShop } from '../../settings/settings.js';
import type { Db } from '../../store/db.js';
import { selectDueSoon } from '../../store/orders/overdue.js';
import { claimResults } from '../../store/proposals/outcomes.js';
import type { Proposal } from '../../store/proposals/proposals.js';
import { proposalsOfSweep } from '../../store/proposals/proposals.js';
import { findSweep, type SweepKey } from '../../store/proposals/sweeps.js';
import { getShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';
import { broadcast } from './broadcast.js';

// Chat bots take only a few messages a second, and twenty a minute. So a sweep's batches share their notices.

const UNDECIDED: Status[] = ['awaiting_approval', 'expired'];

export const isUndecidedBatch = ({ kind, sweep_id, decision, status }: Proposal): boolean =>
  kind === 'investigation' && sweep_id !== null && !decision && UNDECIDED.includes(status);

/** The investigations of this proposal's sweep. */
async function batchesBeside(db: Db, { shop_id, sweep_id }: Proposal): Promise<Proposal[]> {
  const proposals = sweep_id ? await proposalsOfSweep(db, { shop_id, sweep_id }) : [];
  return proposals.filter(({ kind }) => kind === 'investigation');
}

/** A sweep's batches remind and expire together, so the first of them speaks for all. Gives the orders that they hold. */
export async function ordersInSweep(db: Db, proposal: Proposal): Promise<number | undefined> {
  const undecided = (await batchesBeside(db, proposal)).filter(isUndecidedBatch);
  return undecided[0]?.workflow_id === proposal.workflow_id
    ? undecided.flatMap(({ item_ids }) => item_ids ?? []).length
    : undefined;
}

const MOST_RESULTS_OF_A_SWEEP = 5;
const STILL_TO_END: Status[] = ['awaiting_approval', 'approved', 'ticketing'];

const wentAsDecided = ({ status }: Proposal): boolean => status === 'completed' || status === 'rejected';

/**
 * In a large sweep, the last batch to end tells the result of all that went as decided, however it ended itself.
 * Gives whether that notice covers this batch.
 */
export async function shareResult(
  dependencies: Dependencies,
  shop: Shop,
  proposal: Proposal,
): Promise<boolean> {
  const { db, links } = dependencies;
  const { kind, sweep_id, workflow_id, rounds } = proposal;
  const batches = kind === 'investigation' ? await batchesBeside(db, proposal) : [];
  if (!sweep_id || batches.length <= MOST_RESULTS_OF_A_SWEEP) return false;
  if (batches.some(({ status }) => STILL_TO_END.includes(status))) return wentAsDecided(proposal);

  const batchIds = batches.filter(wentAsDecided).map((batch) => batch.workflow_id);
  const claimed = await claimResults(db, workflow_id, batchIds);
  if (claimed.batches > 0) {
    const status = claimed.outcomes.length > 0 ? 'completed' : 'rejected';
    const text = resultText({ ...proposal, status, reason: null }, claimed.outcomes, WORDS[shop.language]);
    const link = (await links()).publicUrl + CONSOLE.sweep(shop.id, sweep_id);
    await broadcast(dependencies, proposal, { event: 'result', status, round: rounds }, { link, ...text });
  }
  return wentAsDecided(proposal);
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
