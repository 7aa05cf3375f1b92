import assert from 'node:assert';
import { Readable } from 'node:stream';
import { signedIn } from './console.js';
import { at95 } from './measure.js';
import type { Bench } from './stack.js';
import { startStack } from './stack.js';

const IMPORTS = 50;
const ROUNDS = 5;

const fileOf = (prefix: string, count: number) => [
  'order_id,status,paid_at,sku,quantity',
  ...Array.from(
    { length: count },
    (_, n) => `${prefix}-${n},paid,${new Date(Date.now() - n * 3_600_000).toISOString()},S${n},1`,
  ),
];

/** One shop sends 50 small files at once, while somebody in another keeps opening Today. */
export async function busyImports(bench: Bench) {
  const stack = await startStack(bench);
  await stack.load(fileOf('own', 200));
  await stack.admin('addShop', { id: 'busy', time_zone: 'UTC' });
  const today = (await signedIn(stack))('today', 'id="rate"');
  const importFile = (prefix: string) => {
    const stream = Readable.from([Buffer.from(fileOf(prefix, 100).join('\n'))]);
    return stack.admin('importFile', { shop: 'busy' }, { file: { stream } });
  };

  const [idle, busy] = [[], []];
  for (let warmUp = 0; warmUp < 30; warmUp += 1) await today();
  await importFile('warm-up');
  for (let round = 0; round < ROUNDS; round += 1) {
    for (let count = 0; count < 60; count += 1) idle.push(await today());
    let isBusy = true;
    const imports = Promise.all(
      Array.from({ length: IMPORTS }, (_, n) => importFile(`${round}-${n}`)),
    ).finally(() => {
      isBusy = false;
    });
    while (isBusy) busy.push(await today());
    assert((await imports).every(({ created }) => created === 100));
  }
  const work = `Today, while another shop runs ${IMPORTS} small imports`;
  // One visitor who waits asks less often, which flatters a percentile. So the slowest is given too.
  return [
    {
      work: `${work} (95th percentile)`,
      beside: 'idle',
      ours: at95(busy),
      theirs: at95(idle),
      unit: 'ms',
      target: 10,
    },
    {
      work: `${work} (slowest)`,
      beside: 'idle',
      ours: Math.max(...busy),
      theirs: Math.max(...idle),
      unit: 'ms',
    },
  ];
}
