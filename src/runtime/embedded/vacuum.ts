import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR_MS } from '../../domain/common/time.js';
import { type Db, vacuum } from '../../store/db.js';
import type { Lifetime } from '../lifetime.js';

/** It holds the one connection, so it keeps clear of the start. */
const DELAY_MS = 5 * 60_000;

/** PGlite has no autovacuum. Without this its tables would only grow, and its plans would go stale. */
export function keepVacuuming(db: Db, lifetime: Lifetime): void {
  lifetime.every(HOUR_MS - DELAY_MS, 'vacuum the database', async (signal) => {
    await sleep(DELAY_MS, undefined, { signal });
    await vacuum(db);
  });
}
