import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import type { Environment } from '../environment.js';
import {
  executable,
  fromCondaForge,
  installOnce,
  isInstalled,
  onPath,
  programFoldersOf,
  unpack,
} from './installs.js';

/** The program's version, and that of the server in it. */
const PINNED = { cli: '1.7.0', server: '1.31.0' };
const RELEASE = `https://github.com/temporalio/cli/releases/download/v${PINNED.cli}/temporal_cli_${PINNED.cli}`;

/** Each platform's archive, and its SHA-256. */
const ARCHIVES: Record<string, [name: string, sha256: string]> = {
  'linux-x64': ['linux_amd64.tar.gz', '8b5de72e622f4ae062d0d5d948ca398de6212d63b2f25766a1cb810a3dc2d0ed'],
  'linux-arm64': ['linux_arm64.tar.gz', 'f78d8cf0353b4e04c9024f11e66eaba372f07efe9956de0f41cf03bd31c302f3'],
  'darwin-x64': ['darwin_amd64.tar.gz', 'a289156e464bdbb667a125b5e94abeab98a74814771ea4828731970cab4e907c'],
  'darwin-arm64': ['darwin_arm64.tar.gz', '88a59ea7b1a51309a873e2a914360865123d5b36528d55f8d7c34c6d79007fda'],
  'win32-x64': ['windows_amd64.zip', 'ce84637dbf794d71e0c530d1b250edfb7b692784213e234f7d50ea310491e01a'],
  'win32-arm64': ['windows_arm64.zip', '004d8d9c452d7474b4fb2a1ee8921497f002a1aec958857827d42965def5de42'],
};

const pinnedFolder = (cacheDir: string): string => join(cacheDir, `temporal-${PINNED.cli}`);

const programIn = (folder: string): string | undefined =>
  programFoldersOf(folder)
    .map((each) => join(each, executable('temporal')))
    .find(existsSync);

export function findTemporal({
  SHIPWATCH_TEMPORAL_BIN: given,
  cwd,
  cacheDir,
}: Environment): string | undefined {
  if (given) {
    if (existsSync(resolve(cwd, given))) return resolve(cwd, given);
    throw new ShipwatchError('BAD_SETTINGS', `SHIPWATCH_TEMPORAL_BIN names ${given}, which does not exist.`);
  }
  if (isInstalled(pinnedFolder(cacheDir))) return programIn(pinnedFolder(cacheDir));
  return onPath('temporal') ?? programIn(join(cacheDir, 'temporal'));
}

/** The server's version decides the state file's layout. conda-forge's build gives no version for the program. */
export async function serverVersionOf(program: string): Promise<string> {
  const { stdout } = await execa(program, ['--version'], { reject: false });
  const version = /\(Server ([^,)]+)/i.exec(stdout ?? '')?.[1];
  if (version) return version;
  throw new ShipwatchError(
    'UNAVAILABLE',
    `${program} does not say which Temporal server it holds. Remove it, or name another in SHIPWATCH_TEMPORAL_BIN.`,
  );
}

/** Nothing is unpacked unless the archive has this checksum. */
export async function download(folder: string, url: string, sha256: string): Promise<void> {
  const response = await fetch(url).catch(() => {
    throw new Error(`${url} could not be reached. Behind a proxy, set HTTPS_PROXY`);
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const archive = Buffer.from(await response.arrayBuffer());
  if (createHash('sha256').update(archive).digest('hex') !== sha256)
    throw new Error(`${url} does not have the checksum of the pinned release`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'archive'), archive);
  await unpack(folder, 'archive');
}

async function fromRelease(folder: string): Promise<void> {
  const platform = `${process.platform}-${process.arch}`;
  const archive = ARCHIVES[platform];
  if (!archive) throw new Error(`Temporal has no build for ${platform}`);
  await download(folder, `${RELEASE}_${archive[0]}`, archive[1]);
}

/** The pinned `temporal`, installed once if need be. Another version serves only if it is named, or is all there is. */
export async function ensureTemporal(environment: Environment, say: (line: string) => void): Promise<string> {
  const found = findTemporal(environment);
  const isPinned = found && (await serverVersionOf(found).catch(() => undefined)) === PINNED.server;
  if (found && (isPinned || environment.SHIPWATCH_TEMPORAL_BIN)) return found;
  const folder = pinnedFolder(environment.cacheDir);
  say(`Installing the Temporal server into ${folder} (once)…`);
  const failure = await installOnce(folder, [
    () => fromCondaForge(folder, `temporalio-cli=${PINNED.cli}`),
    () => fromRelease(folder),
  ]).catch((error: unknown) => `The temporal program could not be installed (${messageOf(error)}).`);
  const program = findTemporal(environment);
  if (!program)
    throw new ShipwatchError(
      'UNAVAILABLE',
      `${failure} Install it from https://docs.temporal.io/cli (macOS: \`brew install temporal\`), and put it on PATH or name it in SHIPWATCH_TEMPORAL_BIN.`,
    );
  if (failure) say(`${failure} Using ${program}.`);
  return program;
}
