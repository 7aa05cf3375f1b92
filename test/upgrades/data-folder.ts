// Records the data folder of an embedded `serve`, with work left in flight, and unpacks it again.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { execa } from 'execa';
import { root } from '../../scripts/set-up.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { listen } from '../support/listen.js';
import { leaveWorkInFlight } from './in-flight.js';
import { FIXTURES } from './releases.js';

export const ARCHIVE = 'data-folder.tar.br';
/** What the release's own `backup` made of that folder. 0.1.0 had no such command. */
export const BACKUP = 'data-folder.backup';

export const DESK_VARIABLES = { DESK_SECRET: `whsec_${btoa('the desk secret of a recorded release')}` };

export const webhook = (url: string) => ({ kind: 'webhook', url, secret_env: 'DESK_SECRET' });

/** A webhook desk that notes the `webhook-id` of each order's ticket, and then lets `answer` reply. */
export async function startDesk(answer) {
  const webhookIds: Record<string, string> = {};
  const server = await listen((request, body, response) => {
    const { order_id } = JSON.parse(body).data;
    webhookIds[order_id] = request.headers['webhook-id'];
    answer(order_id, response);
  });
  return { ...server, webhookIds };
}

// PostgreSQL holds its catalogue four times over, which only a large window can see.
const PACKING = { [constants.BROTLI_PARAM_LARGE_WINDOW]: 1, [constants.BROTLI_PARAM_LGWIN]: 26 };
const UNPACKING = { [constants.BROTLI_DECODER_PARAM_LARGE_WINDOW]: 1 };

async function pack(dataDir: string) {
  const kept = readdirSync(dataDir).filter((name) => !/\.(log|pid)$/.test(name));
  const flags = ['--sort=name', '--owner=0', '--group=0', '--numeric-owner', '--exclude=postmaster.opts'];
  const options = { cwd: dataDir, encoding: 'buffer', stripFinalNewline: false, maxBuffer: 2 ** 30 } as const;
  const tar = Buffer.from((await execa('tar', ['-cf', '-', ...flags, ...kept], options)).stdout);
  for (const path of [homedir(), tmpdir()].map((folder) => join(folder, '/'))) {
    const at = tar.indexOf(path);
    assert(at < 0, `The data folder names ${path}: ${tar.toString('latin1', at - 200, at + 200)}`);
  }
  return brotliCompressSync(tar, { params: PACKING });
}

export async function unpack(release: string, dataDir: string) {
  rmSync(dataDir, { recursive: true, force: true });
  mkdirSync(dataDir);
  const input = brotliDecompressSync(readFileSync(join(FIXTURES, release, ARCHIVE)), { params: UNPACKING });
  await execa('tar', ['-xf', '-'], { cwd: dataDir, input });
}

async function backUp(dataDir: string) {
  const file = join(dataDir, BACKUP);
  await execa(process.execPath, [BUILT_CLI, 'backup', file, '--data-dir', dataDir]);
  return readFileSync(file);
}

/** Temporal stores the path of its own file. */
const NEUTRAL_FOLDER = '/opt/shipwatch-data';

/** Temporal stores each worker's host name and stack traces, and its file cannot be scrubbed afterwards. */
export function requireNeutralMachine() {
  assert(
    hostname() === 'host' && root === '/opt/shipwatch/',
    `The data folder would name this machine. On Linux, as root, run:
  mkdir -p /opt/shipwatch && unshare --uts --mount sh -c \\
    'hostname host && mount --bind . /opt/shipwatch && cd /opt/shipwatch && npm run record-release'`,
  );
}

/** `serve` starts the embedded server with these settings and variables. */
export async function recordDataFolder(serve, temporalProgram: string, lifetime) {
  mkdirSync(NEUTRAL_FOLDER);
  lifetime.onStop(() => rmSync(NEUTRAL_FOLDER, { recursive: true, force: true }));
  const refuse = (response, status: number) => response.writeHead(status).end();
  const [desk, accepting, refusing] = await Promise.all([
    startDesk((order_id, response) => {
      if (order_id === 'W1') response.end('{"id":1}');
      else if (order_id === 'W2') refuse(response, 422);
      else response.destroy();
    }),
    listen((_request, _body, response) => response.end()),
    listen((_request, _body, response) => refuse(response, 401)),
  ]);
  for (const { close } of [desk, accepting, refusing]) lifetime.onStop(close);
  const notices = [webhook(accepting.url), webhook(refusing.url)];
  const source = { kind: 'woocommerce', url: refusing.url, key_env: 'WOO_KEY', secret_env: 'WOO_SECRET' };
  const server = await serve({
    settings: {
      approval: { expires_after: '3650d' },
      shops: {
        hooked: { desk: { ...webhook(desk.url), give_up_after: '3s' } },
        past: { notices, raise_after: 'never' },
        live: { source, notices },
      },
    },
    variables: {
      ...DESK_VARIABLES,
      SHIPWATCH_DATA_DIR: NEUTRAL_FOLDER,
      WOO_KEY: 'ck_key',
      WOO_SECRET: 'cs_secret',
    },
  });
  const contents = await leaveWorkInFlight(server, temporalProgram);
  assert.equal(await server.kill('SIGTERM'), 0);
  return {
    'data-folder.json': JSON.stringify({ ...contents, webhook_ids: desk.webhookIds }, null, 2),
    [ARCHIVE]: await pack(NEUTRAL_FOLDER),
    [BACKUP]: await backUp(NEUTRAL_FOLDER),
  };
}
