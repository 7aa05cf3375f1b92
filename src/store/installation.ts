import { type Selectable, sql } from 'kysely';
import type { Db } from './db.js';
import type { Tables } from './tables.js';

export type Installation = Selectable<Tables['installation']>;
export type Namespace = NonNullable<Installation['temporal_namespace']>;

/** Binds the database to `namespace` on first use, or when told to `rebind`. Gives the row as it then stands. */
export function bindNamespace(db: Db, namespace: Namespace, rebind: boolean): Promise<Installation> {
  const given = JSON.stringify(namespace);
  return db
    .updateTable('installation')
    .set({ temporal_namespace: rebind ? given : sql`coalesce(temporal_namespace, ${given})` })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function markDemoLoaded(db: Db): Promise<void> {
  await db.updateTable('installation').set({ has_demo: true }).execute();
}

export async function hasDemo(db: Db): Promise<boolean> {
  return (await db.selectFrom('installation').select('has_demo').executeTakeFirstOrThrow()).has_demo;
}

export async function markWorkerAlive(db: Db): Promise<void> {
  await db.updateTable('installation').set({ worker_seen_at: sql`now()` }).execute();
}

export async function workerSeenWithin(db: Db, seconds: number): Promise<boolean> {
  const { seen } = await db
    .selectFrom('installation')
    .select(sql<boolean | null>`worker_seen_at > now() - make_interval(secs => ${seconds})`.as('seen'))
    .executeTakeFirstOrThrow();
  return seen === true;
}

/** How a worker in another process finds the console when `public_url` is not set. */
export async function recordApiUrl(db: Db, url: string): Promise<void> {
  await db.updateTable('installation').set({ api_url: url }).execute();
}

export async function lastApiUrl(db: Db): Promise<string | null> {
  return (await db.selectFrom('installation').select('api_url').executeTakeFirstOrThrow()).api_url;
}
