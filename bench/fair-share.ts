import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { createClient } from '../src/client/client.js';
import { listen } from '../test/support/listen.js';
import { DESK_VARIABLES, webhook } from '../test/upgrades/data-folder.js';
import { medians, timed } from './measure.js';
import type { Bench } from './stack.js';
import { dayNumber, startStack } from './stack.js';

/** One shop's single ticket, while another's sweep opens 10,000 on an outside desk. */
export async function fairShare(bench: Bench) {
  let opened = 0;
  const server = await listen((_request, body, response) => {
    opened += Number(body.includes('"shop":"busy"'));
    response.end('{}');
  });
  bench.lifetime.onStop(server.close);
  Object.assign(process.env, DESK_VARIABLES);
  const desk = webhook(server.url);
  const { url, admin, agent, approver, load } = await startStack(bench, {
    settings: { shops: { bench: { desk }, busy: { desk } } },
  });
  await admin('addShop', { id: 'busy', time_zone: 'UTC' });
  const exported_at = new Date().toISOString();
  const rows = (count: number, dayOfRow: (n: number) => number) => [
    'order_id,status,paid_at',
    ...Array.from({ length: count }, (_, n) => `N${n},paid,${dayNumber(dayOfRow(n))} 10:00`),
  ];
  await load(
    rows(2000, (n) => n),
    { exported_at },
  );
  await load(
    rows(10_000, () => 0),
    { shop: 'busy', exported_at },
  );

  let day = 0;
  const single = () =>
    timed(async () => {
      const { workflow_id } = await agent('startInvestigation', {
        request_id: randomUUID(),
        paid_on: dayNumber(day++),
        auto_resume: true,
      });
      assert.equal((await approver('decide', { workflow_id, decision: 'approve' })).status, 'completed');
    });
  const [alone] = await medians(15, [single]);

  const { token } = await admin('createToken', { shop: 'busy', role: 'approver', name: 'busy' });
  const busyApprover = createClient(() => ({ url, token }));
  let sweep = await admin('startSweep', { shop: 'busy', request_id: 'all' });
  while (sweep.investigations.some(({ status }) => status === 'investigating'))
    sweep = await admin('startSweep', { shop: 'busy', request_id: 'all' });
  const approving = Promise.all(
    sweep.investigations.map(({ workflow_id }) =>
      busyApprover('decide', { workflow_id, decision: 'approve' }),
    ),
  );
  const times: number[] = [];
  while (opened < 10_000 && day < 2000) times.push(await single());
  await approving;
  assert.equal(opened, 10_000);
  times.sort((a, b) => a - b);
  const figure = { beside: 'alone', theirs: alone, unit: 'ms' };
  return [
    {
      ...figure,
      work: `one ticket while another shop opens 10,000: the median of ${times.length}`,
      ours: times[Math.floor(times.length / 2)],
      target: 10,
    },
    { ...figure, work: 'the same: the slowest', ours: times.at(-1), target: 10 },
  ];
}
