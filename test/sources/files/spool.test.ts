import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { builtFile } from '../../../src/runtime/package.js';
import { removeAbandonedUploads, withSpooled } from '../../../src/sources/files/spool.js';

const spool = (work) => withSpooled(Readable.from(['a,b']), work);

test('files are read one at a time, and a slow sender holds nobody up', async () => {
  const slow = new PassThrough();
  const waiting = withSpooled(slow, async () => 'read');
  let [reading, most] = [0, 0];
  async function read() {
    most = Math.max(most, ++reading);
    await setTimeout(20);
    reading -= 1;
  }
  await Promise.all([spool(read), spool(read), spool(read), spool(read)]);
  expect(most).toBe(1);
  slow.end('a,b');
  expect(await waiting).toBe('read');
});

test("a start removes the upload of a killed process, and leaves a running one's", async () => {
  const module = JSON.stringify(builtFile('src/sources/files/spool.js'));
  const script = `const { withSpooled } = await import(${module});
    await withSpooled(process.stdin, ({ path }) => new Promise(() => { console.log(path); setInterval(() => {}, 1000); }));`;
  const child = execa(process.execPath, ['--input-type=module', '-e', script], {
    input: 'a,b',
    reject: false,
  });
  const path = String(await once(child.stdout, 'data')).trim();
  await removeAbandonedUploads();
  expect(existsSync(path)).toBe(true);
  child.kill('SIGKILL');
  await child;
  await removeAbandonedUploads();
  expect(existsSync(path)).toBe(false);
});
