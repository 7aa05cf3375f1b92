// `npm test`: sets up whatever is missing, then runs vitest. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { root, setUp } from './set-up.js';

setUp();

const { ensureChromium } = await import('../dist/src/runtime/page-checks/chromium.js');
await ensureChromium({}, console.error);

const given = process.argv.slice(2);
const choosesTests = given.some((arg) => arg === '--project' || arg.startsWith('test/'));
const projects = choosesTests ? [] : ['--project', 'modules', '--project', 'system'];
const args = ['node_modules/vitest/vitest.mjs', 'run', ...projects, ...given];
process.exit(spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1);
