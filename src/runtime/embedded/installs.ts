// Programs that shipwatch installs into its cache, once.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import lockfile from 'proper-lockfile';
import which from 'which';
import { messageOf } from '../../domain/common/errors.js';

const INSTALLED_MARK = 'installed';

export const onPath = (name: string): string | undefined => which.sync(name, { nothrow: true }) ?? undefined;

export const executable = (name: string): string => (process.platform === 'win32' ? `${name}.exe` : name);

export const isInstalled = (folder: string): boolean => existsSync(join(folder, INSTALLED_MARK));

/** Where an install may have put its programs. conda on Windows uses `Library`. */
export const programFoldersOf = (folder: string): string[] => [
  join(folder, 'bin'),
  join(folder, 'Library', 'bin'),
  folder,
];

export async function fromCondaForge(folder: string, name: string): Promise<void> {
  const conda = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
  if (!conda) throw new Error('micromamba, mamba and conda are not installed');
  await execa(conda, ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', name]);
}

/** Windows' own tar also reads a zip. The one that Git puts on PATH does not. */
const TAR = process.platform === 'win32' ? join(process.env.SystemRoot ?? '', 'System32', 'tar.exe') : 'tar';

export async function unpack(folder: string, archive: string, flags: string[] = []): Promise<void> {
  await execa(TAR, ['-xf', archive, '--no-same-owner', ...flags], { cwd: folder });
  rmSync(join(folder, archive));
}

/** npm checks the package against the registry's checksum. None of its scripts is run. */
export async function fromNpm(folder: string, spec: string, part: string): Promise<void> {
  mkdirSync(folder);
  await execa('npm', ['pack', '--loglevel=error', '--pack-destination=.', spec], { cwd: folder });
  const [archive = ''] = readdirSync(folder);
  await unpack(folder, archive, ['--strip-components=2', `package/${part}`]);
}

async function syncAll(folder: string): Promise<void> {
  if (process.platform !== 'win32') await execa('sync', process.platform === 'linux' ? ['-f', folder] : []);
}

/**
 * Tries each way in turn, and throws with all their causes. conda writes the folder's path into the programs, so they
 * are installed in place, and a mark says that the install finished.
 */
export async function installOnce(folder: string, ways: (() => Promise<void>)[]): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true });
  const retries = { retries: 600, factor: 1, minTimeout: 1000 };
  const release = await lockfile.lock(folder, { realpath: false, retries });
  const failures: string[] = [];
  try {
    if (isInstalled(folder)) return;
    for (const install of ways) {
      rmSync(folder, { recursive: true, force: true });
      try {
        await install();
        // After a power cut, the mark must not be there without the programs.
        await syncAll(folder);
        return writeFileSync(join(folder, INSTALLED_MARK), '');
      } catch (error) {
        failures.push(messageOf(error).split('\n')[0] ?? '');
      }
    }
    rmSync(folder, { recursive: true, force: true });
    throw new Error(failures.join('; '));
  } finally {
    await release();
  }
}
