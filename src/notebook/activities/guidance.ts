import type { Dependencies } from '../../activities/dependencies.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { HOUR_MS } from '../../domain/common/time.js';
import { GUIDANCE_WORDS } from '../../domain/reports/guidance.js';
import type { ItemFacts } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import { WORDS } from '../../domain/words/index.js';
import { settingsOfShop } from '../../settings/settings.js';
import { notebookFor } from '../settings.js';
import { claimRequest, guidanceIds, reopenRequest } from '../store/requests.js';

/** Asking again at once after a failure would use up the account's questions for the day. */
const ASK_AGAIN_AFTER_FAILURE_MS = 6 * HOUR_MS;

/** Leaves a question for the shop's playbook about each kind of finding that has no fresh answer. */
export async function requestGuidance(
  { db, settings }: Dependencies,
  shop: Shop,
  report: ItemFacts[],
): Promise<void> {
  const notebook_id = settingsOfShop(settings, shop.id).playbook?.toLowerCase();
  const notebook = notebook_id && notebookFor(settings.notebook, shop.id);
  if (!notebook || notebook instanceof ShipwatchError) return;
  for (const [code, id] of guidanceIds(shop.id, notebook_id, report)) {
    // The question is fixed text, so that nothing of an order or a customer leaves.
    const question = GUIDANCE_WORDS[shop.language].question(WORDS[shop.language].finding[code].label);
    const stored = await claimRequest(db, id, shop.id, { kind: 'ask', notebook_id, question });
    const keepMs = Math.min(notebook.keep_guidance, stored.error ? ASK_AGAIN_AFTER_FAILURE_MS : Infinity);
    if (Date.now() - stored.started_at.getTime() > keepMs) await reopenRequest(db, stored, { afresh: true });
  }
}
