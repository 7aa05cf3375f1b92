// What one worker does for the whole installation. The others take over within seconds if it dies.
import { randomUUID } from 'node:crypto';
import type { Dependencies } from '../activities/dependencies.js';
import { lookUpDoubts } from '../activities/tickets/open.js';
import { HOUR_MS } from '../domain/common/time.js';
import type { Context } from '../operations/context.js';
import { createReconciler } from '../operations/proposals/reconcile.js';
import { notePausedSchedules, scheduleChores } from '../operations/shops/schedules.js';
import { holdSupervision } from '../store/installation.js';
import type { Lifetime } from './lifetime.js';

const ROUND_PAUSE_MS = 2000;
const LEASE_MS = 8000;

export function supervise(context: Context, dependencies: Dependencies, lifetime: Lifetime): void {
  const id = randomUUID();
  const holdsLease = (): Promise<boolean> => holdSupervision(context.db, id, LEASE_MS);
  const reconcile = createReconciler(context);
  lifetime.every(
    ROUND_PAUSE_MS,
    'compare open work with Temporal',
    async () => (await holdsLease()) && reconcile(),
  );
  lifetime.every(
    5000,
    'look for tickets in doubt',
    async (signal) => (await holdsLease()) && lookUpDoubts(dependencies, signal),
  );
  lifetime.every(HOUR_MS, 'look after the schedules', async () => {
    await scheduleChores(context);
    await notePausedSchedules(context);
  });
  lifetime.onStop(() => holdSupervision(context.db, id, 0).catch(() => {}));
}
