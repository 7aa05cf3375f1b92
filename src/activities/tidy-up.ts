import { HOUR_MS } from '../domain/common/time.js';
import { dropAbandonedStaging } from '../store/imports/staging.js';
import { pruneUploads } from '../store/imports/uploads.js';
import { pruneLooks } from '../store/page-checks/looks.js';
import { pruneConsoleSessions } from '../store/people/console-sessions.js';
import { pruneFormOutcomes } from '../store/people/form-outcomes.js';
import { pruneInvestigations, pruneOrders } from '../store/retention.js';
import { ADDED_ACTIVITIES } from './add-ons.js';
import type { Dependencies } from './dependencies.js';

export async function tidyUp({ db, settings }: Pick<Dependencies, 'db' | 'settings'>): Promise<void> {
  const ago = (ms: number): Date => new Date(Date.now() - ms);
  await pruneLooks(db, { screenshots: ago(settings.browser.keep_screenshots), looks: ago(HOUR_MS) });
  await pruneConsoleSessions(db);
  await pruneUploads(db);
  await pruneFormOutcomes(db);
  for (const tidy of ADDED_ACTIVITIES.tidyUp) await tidy({ db, settings });
  await dropAbandonedStaging(db);
  for (const [shopId, { retention = {} }] of Object.entries(settings.shops)) {
    if (retention.investigations !== undefined)
      await pruneInvestigations(db, shopId, ago(retention.investigations));
    if (retention.orders !== undefined) await pruneOrders(db, shopId, ago(retention.orders));
  }
}
