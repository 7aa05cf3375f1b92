import assert from 'node:assert/strict';
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { createClient } from '../src/client/client.js';
import { throwAwayFolder } from '../src/evaluation/acceptance/instance.js';
import { launchServe } from '../src/evaluation/acceptance/process.js';
import { runningPid } from '../src/runtime/embedded/processes.js';
import { PACKAGE_ROOT } from '../src/runtime/package.js';
import { writeOrders } from './large-shop.js';
import { medians, timed } from './measure.js';
import type { Bench } from './stack.js';

const at = (share: number, times: number[]) =>
  times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))];

/** One shop's list, asked for ten times a second, while another shop imports. */
export async function embedded({ lifetime }: Bench) {
  const environment = throwAwayFolder({ settings: { verify_tickets: false } }, lifetime);
  const { url, admin_token: token } = await launchServe(environment, lifetime);
  const admin = createClient(() => ({ url, token }));
  await admin('addShop', { id: 'bench', time_zone: 'UTC' });
  const file = writeOrders(join(environment.cwd, 'large.csv'), 1e6);

  async function listsDuring(work: Promise<unknown>) {
    const times: number[] = [];
    for (const ended = work.then(() => true); !(await Promise.race([ended, sleep(100)])); )
      times.push(await timed(() => admin('listOverdue', { shop: 'tour' })));
    return times;
  }
  await listsDuring(sleep(10_000));
  const idle = at(0.5, await listsDuring(sleep(10_000)));
  const importing = admin('importFile', { shop: 'bench' }, { file: { stream: createReadStream(file) } });
  const busy = await listsDuring(importing);
  assert.equal((await importing).created, 1e6);
  const figure = { beside: 'its median when idle', theirs: idle, unit: 'ms' };
  return [
    {
      ...figure,
      work: "embedded: another shop's list while 1,000,000 orders import",
      ours: at(0.5, busy),
      target: 5,
    },
    { ...figure, work: 'the same, at the 95th percentile', ours: at(0.95, busy), target: 5 },
    { ...figure, work: 'the same, the slowest', ours: at(1, busy) },
  ];
}

/** From `npm start` to its ready line, here and in the checkout that EARLIER_CHECKOUT names. */
export async function start({ lifetime }: Bench) {
  const { EARLIER_CHECKOUT: earlier } = process.env;
  if (!earlier) {
    console.error('NOT RUN: start. Name a checkout of an earlier release in EARLIER_CHECKOUT.');
    return [];
  }
  function startIn(cwd: string) {
    const dataDir = mkdtempSync(join(tmpdir(), 'shipwatch-'));
    lifetime.onStop(() => rmSync(dataDir, { recursive: true, force: true }));
    return async () => {
      const began = performance.now();
      const server = execa('npm', ['start', '--', '--port', '0', '--data-dir', dataDir], { cwd });
      let ms = 0;
      for await (const line of server) {
        if (!line.includes('shipwatch is ready')) continue;
        ms = performance.now() - began;
        process.kill(await runningPid(join(dataDir, 'serve.pid')), 'SIGTERM');
      }
      return ms;
    };
  }
  const [ours, theirs] = await medians(7, [startIn(PACKAGE_ROOT), startIn(earlier)], 1);
  return [
    { work: 'a warm `npm start`', beside: 'the earlier release', ours, theirs, unit: 'ms', target: 1.2 },
  ];
}
