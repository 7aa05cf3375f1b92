import assert from 'node:assert';
import { signedIn } from './console.js';
import { at95 } from './measure.js';
import type { Bench } from './stack.js';
import { startStack } from './stack.js';

const ORDERS = 10_000;
const ROUNDS = 5;

const lateOrders = (count: number) => [
  'order_id,status,paid_at,fulfiller',
  ...Array.from(
    { length: count },
    (_, n) => `N${n},paid,${new Date(Date.now() - 5 * 86_400_000 - n * 1000).toISOString()},depot ${n % 20}`,
  ),
];

/** Somebody keeps reloading a sweep of 10,000 orders, while somebody in another shop keeps opening Today. */
export async function largeSweep(bench: Bench) {
  const stack = await startStack(bench);
  const exported_at = new Date().toISOString();
  await stack.load(lateOrders(200), { exported_at });
  await stack.admin('addShop', { id: 'busy', time_zone: 'UTC' });
  await stack.load(lateOrders(ORDERS), { shop: 'busy', exported_at });
  const start = () => stack.admin('startSweep', { shop: 'busy', request_id: 'morning' });
  let sweep = await start();
  while (sweep.status === 'running' || sweep.investigations.some(({ status }) => status === 'investigating'))
    sweep = await start();
  assert.equal(sweep.counts.investigated, ORDERS);

  const pageOf = await signedIn(stack);
  const today = pageOf('today', 'id="rate"');
  const sweepPage = pageOf(`sweeps/${sweep.sweep_id}`, '100 awaiting approval', 'busy');
  const [idle, busy, drawn] = [[], [], []];
  for (let warmUp = 0; warmUp < 20; warmUp += 1) await Promise.all([today(), sweepPage()]);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (let count = 0; count < 40; count += 1) idle.push(await today());
    let isBusy = true;
    const reloading = (async () => {
      while (isBusy) drawn.push(await sweepPage());
    })();
    for (let count = 0; count < 40; count += 1) busy.push(await today());
    isBusy = false;
    await reloading;
  }
  const figure = { beside: 'Today, idle', theirs: at95(idle), unit: 'ms' };
  return [
    {
      ...figure,
      work: "Today, while another shop's sweep of 10,000 is shown (95th percentile)",
      ours: at95(busy),
      target: 10,
    },
    { ...figure, work: "that sweep's page (95th percentile)", ours: at95(drawn) },
  ];
}
