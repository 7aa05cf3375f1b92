import { fileURLToPath } from 'node:url';
import { NativeConnection, Worker } from '@temporalio/worker';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
await pool.query('create table bare_steps (id text primary key)');

async function commit(id) {
  await pool.query(
    "with made as (insert into bare_steps values ($1) on conflict do nothing) select pg_notify('bare', $1)",
    [id],
  );
}

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  namespace: process.env.TEMPORAL_NAMESPACE,
  taskQueue: 'bare',
  workflowsPath: fileURLToPath(new URL('bare-workflow.js', import.meta.url)),
  activities: { nothing: async () => {}, commit },
});
await worker.run();
