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

/** Where the workers of the main queue, and those with a browser, sign in. */
type SignIn = 'worker_seen_at' | 'browser_seen_at';

export async function markAlive(db: Db, column: SignIn): Promise<void> {
  await db.updateTable('installation').set(column, sql`now()`).execute();
}

export async function seenWithin(db: Db, column: SignIn, seconds: number): Promise<boolean> {
  const isRecent = sql<boolean>`${sql.ref(column)} > now() - make_interval(secs => ${seconds})`;
  return (await db.selectFrom('installation').select('id').where(isRecent).executeTakeFirst()) !== undefined;
}

/** How a worker in another process finds the console when `public_url` is not set. */
export async function recordApiUrl(db: Db, url: string): Promise<void> {
  await db.updateTable('installation').set({ api_url: url }).execute();
}

export function getInstallation(db: Db): Promise<Installation> {
  return db.selectFrom('installation').selectAll().executeTakeFirstOrThrow();
}

/** Takes or keeps the right to be the one process that watches over the workflows. */
export async function holdSupervision(db: Db, id: string, forMs: number): Promise<boolean> {
  const { rows } = await sql`
    update installation set supervisor_id = ${id}, supervisor_until = now() + make_interval(secs => ${forMs / 1000})
    where supervisor_id = ${id} or coalesce(supervisor_until < now(), true) returning id
  `.execute(db);
  return rows.length > 0;
}

/** Runs `restart` if a migration has asked for it. Other processes that are starting wait until it is done. */
export function restartWorkflowsOnce(db: Db, restart: () => Promise<void>): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const owed = await tx
      .selectFrom('installation')
      .select('id')
      .where('restart_workflows', '=', true)
      .forUpdate()
      .execute();
    if (owed.length === 0) return;
    await restart();
    await tx.updateTable('installation').set({ restart_workflows: false }).execute();
  });
}
