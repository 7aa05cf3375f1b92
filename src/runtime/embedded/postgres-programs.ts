import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import lockfile from 'proper-lockfile';
import type { Environment } from '../environment.js';
import { findConda, fromCondaForge, onPath } from './conda.js';

const MAJOR = { oldest: 15, toInstall: 18 };
const INSTALLED_MARK = 'installed';

/**
 * PostgreSQL refuses to run as root, and no other user could enter root's data folder or cache. In a user namespace it
 * is an ordinary user with no capabilities, whose files are root's.
 */
const AS_ORDINARY_USER = ['unshare', '--user', '--map-user=65534', '--map-group=65534'];
const isRoot = process.getuid?.() === 0;

export interface PostgresPrograms {
  folder: string;
  major: number;
}

export function commandOf({ folder }: PostgresPrograms, program: string, args: string[]): [string, string[]] {
  const [first = '', ...rest] = [...(isRoot ? AS_ORDINARY_USER : []), join(folder, program), ...args];
  return [first, rest];
}

function foldersIn(parent: string, prefix = ''): string[] {
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => name.startsWith(prefix)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(parent, name));
}

function candidates({ SHIPWATCH_POSTGRES_BIN: given, cwd, cacheDir }: Environment): string[] {
  if (given) return [resolve(cwd, given)];
  const initdb = onPath('initdb');
  return [
    ...foldersIn(cacheDir, 'postgresql-').filter((folder) => existsSync(join(folder, INSTALLED_MARK))),
    ...(initdb ? [dirname(dirname(realpathSync(initdb)))] : []),
    ...foldersIn('/usr/lib/postgresql'),
    ...foldersIn('/usr', 'pgsql-'),
    ...foldersIn('/opt/homebrew/opt', 'postgresql@'),
  ].map((folder) => join(folder, 'bin'));
}

/** A database's files open only under the major version that made them. */
export async function findPostgres(
  environment: Environment,
  wanted?: number,
): Promise<PostgresPrograms | undefined> {
  for (const folder of candidates(environment).filter((each) => existsSync(join(each, 'initdb')))) {
    const { stdout } = await execa(join(folder, 'postgres'), ['--version'], { reject: false });
    const major = Number(/\d+/.exec(stdout ?? '')?.[0]);
    if (wanted ? major === wanted : major >= MAJOR.oldest) return { folder, major };
  }
  return undefined;
}

/** conda writes the folder's path into the programs, so it installs in place, and a mark says that it finished. */
async function install(cacheDir: string, major: number): Promise<void> {
  const folder = join(cacheDir, `postgresql-${major}`);
  mkdirSync(cacheDir, { recursive: true });
  const retries = { retries: 600, factor: 1, minTimeout: 1000 };
  const release = await lockfile.lock(folder, { realpath: false, retries });
  try {
    if (existsSync(join(folder, INSTALLED_MARK))) return;
    rmSync(folder, { recursive: true, force: true });
    await fromCondaForge(folder, `postgresql=${major}`);
    writeFileSync(join(folder, INSTALLED_MARK), '');
  } finally {
    await release();
  }
}

/** PostgreSQL's programs, installed once into the cache if they are nowhere else. Throws why it cannot run here. */
export async function ensurePostgres(
  environment: Environment,
  say: (line: string) => void,
  wanted?: number,
): Promise<PostgresPrograms> {
  if (process.platform === 'win32') throw new Error('on Windows it has no private socket');
  const [unshare = '', ...flags] = AS_ORDINARY_USER;
  if (isRoot && (await execa(unshare, [...flags, 'true'], { reject: false })).failed)
    throw new Error(
      'it refuses root, and this system gives no user namespace. Run shipwatch as an ordinary user',
    );
  let found = await findPostgres(environment, wanted);
  if (!found && !environment.SHIPWATCH_POSTGRES_BIN && findConda()) {
    say(`Installing PostgreSQL into ${environment.cacheDir} (once)…`);
    await install(environment.cacheDir, wanted ?? MAJOR.toInstall);
    found = await findPostgres(environment, wanted);
  }
  if (found) return found;
  throw new Error(
    `version ${wanted ?? `${MAJOR.oldest} or later`} was not found. Install it or micromamba, or name its folder in SHIPWATCH_POSTGRES_BIN`,
  );
}
