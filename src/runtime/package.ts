import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';

const above = fileURLToPath(new URL('../..', import.meta.url));

/** This file runs from `src/runtime` in tests, and from `dist/src/runtime` otherwise. */
export const PACKAGE_ROOT = existsSync(join(above, 'package.json')) ? above : join(above, '..');

const manifest = z
  .object({ version: z.string() })
  .parse(JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')));

export const VERSION = manifest.version;

/** The program as users call it. In a checkout it first installs and builds whatever is missing. */
export const CLI_PATH = join(PACKAGE_ROOT, 'bin', 'shipwatch.js');

export const builtFile = (path: string): string => join(PACKAGE_ROOT, 'dist', path);
