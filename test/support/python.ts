import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { readEnvironment } from '../../src/runtime/environment.js';

/** Installs packages into a Python environment in the cache, and gives the folder of its programs. */
export async function pythonWith(...packages: string[]) {
  const folder = join(readEnvironment().cacheDir, 'python');
  if (!existsSync(join(folder, 'bin', 'pip'))) await execa('python3', ['-m', 'venv', folder]);
  await execa(join(folder, 'bin', 'pip'), ['install', '-q', ...packages]);
  return join(folder, 'bin');
}
