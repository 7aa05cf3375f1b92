// PGlite blocks its thread, so it runs here and not on the one that serves and heartbeats.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

const { folder, socketPath }: { folder: string; socketPath: string } = workerData;

// A new database is made aside, so that a kill during the first start cannot leave half of one.
if (!existsSync(folder)) {
  rmSync(`${folder}.new`, { recursive: true, force: true });
  await (await PGlite.create(`${folder}.new`)).close();
  renameSync(`${folder}.new`, folder);
}

const db = await PGlite.create(folder);
// The pool's one connection, its replacement before the old one is seen to close, and a backup's.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 3 });
await server.start();

parentPort?.once('message', async () => {
  await server.stop();
  await db.close();
  process.exit();
});
parentPort?.postMessage('ready');
