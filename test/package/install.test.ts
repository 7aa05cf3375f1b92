// Installs the package outside the checkout, as a user would, and runs the main job with it.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { readEnvironment } from '../../src/runtime/environment.js';
import { PACKAGE_ROOT } from '../../src/runtime/package.js';

import { testLifetime } from '../support/harness.js';
import { startMailServer } from '../support/mail-server.js';

const NEWEST_LTS = 26;
const scratch = mkdtempSync(join(tmpdir(), 'shipwatch-package-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function newestLts() {
  const prefix = join(readEnvironment().cacheDir, `node-${NEWEST_LTS}`);
  if (!existsSync(join(prefix, 'bin', 'node'))) {
    await execa('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      `nodejs=${NEWEST_LTS}`,
    ]);
  }
  return join(prefix, 'bin');
}

async function packed() {
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', scratch], {
    cwd: PACKAGE_ROOT,
  });
  return join(scratch, stdout.trim().split('\n').at(-1));
}

const thisNode = async () => dirname(process.execPath);
const gitUrl = async () => `git+${pathToFileURL(PACKAGE_ROOT)}`;

test.for([
  ['the last commit, by git URL, on this Node', gitUrl, thisNode],
  [`npm pack, on Node ${NEWEST_LTS}`, packed, newestLts],
])('installed from %s, it runs the main job', { timeout: 400_000 }, async ([name, sourceOf, nodeOf]) => {
  const cwd = join(scratch, name.replace(/\W+/g, '-'));
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  // Without npm's variables, which would point the install back at the checkout.
  const outside = Object.entries(process.env).filter(
    ([variable]) => !/^(npm_|DATABASE_URL|TEMPORAL_)/.test(variable),
  );
  const run = execa({
    cwd,
    extendEnv: false,
    env: { ...Object.fromEntries(outside), PATH: `${await nodeOf()}${delimiter}${process.env.PATH}` },
  });
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', await sourceOf()]);

  const mailServer = await startMailServer(testLifetime());
  writeFileSync(join(cwd, 'shipwatch.yaml'), JSON.stringify({ shops: { A: { mail: mailServer.settings } } }));
  const shipwatch = join(cwd, 'node_modules', '.bin', 'shipwatch');
  const server = run(shipwatch, ['serve', '--demo', '--port', '0'], { reject: false });
  onTestFinished(async () => void (server.kill() && (await server)));
  await expect
    .poll(() => existsSync(join(cwd, '.shipwatch', 'local.json')) || server.exitCode, { timeout: 120_000 })
    .toBe(true);

  const json = async (...args: string[]) => JSON.parse((await run(shipwatch, [...args, '--json'])).stdout);
  await json('fulfiller', 'set', 'own warehouse', '--shop', 'A', '--email', 'depot@example.com');
  const { workflow_id } = await json(
    'investigate',
    '--shop',
    'A',
    '--paid-on',
    '2026-10-10',
    '--as-of',
    '2026-10-11T12:00:00+08:00',
  );
  await json('approve', workflow_id, '--yes');
  await json('resume', workflow_id);
  await expect
    .poll(() => json('show', workflow_id))
    .toMatchObject({ status: 'completed', tickets: { length: 3 }, verification: { passed: true } });
  const chase = await json('chase', '--shop', 'A');
  await json('approve', chase.workflow_id, '--yes');
  await expect.poll(() => mailServer.mails).toMatchObject([{ to: ['depot@example.com'] }]);
  expect(await json('smoke', '--with-api')).toMatchObject({ passed: true });
});
