import { join } from 'node:path';
import { execa } from 'execa';
import { readEnvironment } from '../../src/runtime/environment.js';

/** Installs packages that only one command needs into a folder of the cache, and gives its node_modules. */
export async function npmWith(name: string, packages: string[], env = {}) {
  const folder = join(readEnvironment().cacheDir, name);
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--prefer-offline'];
  await execa('npm', ['install', ...flags, ...packages], { env });
  return join(folder, 'node_modules');
}
