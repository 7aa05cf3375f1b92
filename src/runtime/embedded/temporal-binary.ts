import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { Environment } from '../environment.js';
import { fromCondaForge, onPath } from './conda.js';

const PROGRAM = process.platform === 'win32' ? 'temporal.exe' : 'temporal';

const installedIn = (folder: string): string | undefined =>
  [PROGRAM, join('bin', PROGRAM), join('Library', 'bin', PROGRAM)]
    .map((path) => join(folder, path))
    .find(existsSync);

export function findTemporal({
  SHIPWATCH_TEMPORAL_BIN: given,
  cwd,
  cacheDir,
}: Environment): string | undefined {
  if (!given) return onPath('temporal') ?? installedIn(join(cacheDir, 'temporal'));
  if (existsSync(resolve(cwd, given))) return resolve(cwd, given);
  throw new ShipwatchError('BAD_SETTINGS', `SHIPWATCH_TEMPORAL_BIN names ${given}, which does not exist.`);
}

async function fromTemporal(folder: string): Promise<void> {
  const platform = process.platform === 'win32' ? 'windows' : process.platform;
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  const response = await fetch(
    `https://temporal.download/cli/archive/latest?platform=${platform}&arch=${arch}`,
  );
  if (!response.ok) throw new Error(`temporal.download answered ${response.status}`);
  mkdirSync(folder, { recursive: true });
  const input = new Uint8Array(await response.arrayBuffer());
  await execa('tar', ['-xzf', '-'], { input, cwd: folder });
}

/** The `temporal` program, installed once into the cache if it is nowhere else. */
export async function ensureTemporal(environment: Environment, say: (line: string) => void): Promise<string> {
  const found = findTemporal(environment);
  if (found) return found;
  const target = join(environment.cacheDir, 'temporal');
  say(`Installing the Temporal server into ${target} (once)…`);
  mkdirSync(environment.cacheDir, { recursive: true });
  const failures: string[] = [];
  for (const install of [(folder: string) => fromCondaForge(folder, 'temporalio-cli'), fromTemporal]) {
    // Installed aside and then moved, so that neither a kill nor a second install leaves half a program.
    const scratch = mkdtempSync(`${target}-`);
    try {
      await install(join(scratch, 'new'));
      renameSync(join(scratch, 'new'), target);
    } catch (error) {
      failures.push(messageOf(error).split('\n')[0] ?? '');
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
    const installed = installedIn(target);
    if (installed) return installed;
  }
  throw new ShipwatchError(
    'UNAVAILABLE',
    `The temporal program could not be installed (${failures.join('; ')}). Install it from https://docs.temporal.io/cli ` +
      '(macOS: `brew install temporal`), and put it on PATH or name it in SHIPWATCH_TEMPORAL_BIN.',
  );
}
