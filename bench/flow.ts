import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import pg from 'pg';
import { medians, timed } from './measure.js';
import { type Bench, dayNumber, startStack } from './stack.js';

/** Start, approve and resume, over HTTP. Every run has orders of its own, so it really opens its tickets. */
export async function flow(bench: Bench) {
  const { agent, approver, temporal, environment, load } = await startStack(bench);
  const worker = spawn(process.execPath, ['bench/bare-worker.js'], {
    env: environment.variables,
    stdio: 'ignore',
  });
  bench.lifetime.onStop(() => worker.kill('SIGKILL'));

  const days = {
    3: Array.from({ length: 400 }, (_, day) => day),
    100: Array.from({ length: 50 }, (_, day) => 1000 + day),
  };
  const rows = Object.entries(days).flatMap(([size, numbers]) =>
    numbers.flatMap((day) =>
      Array.from(
        { length: Number(size) },
        (_, index) => `${day}-${index},paid,${dayNumber(day)} 10:${(index % 50) + 10},SKU-${index},1`,
      ),
    ),
  );
  await load(['order_id,status,paid_at,sku,quantity', ...rows]);
  await load(['sku,available', ...Array.from({ length: 100 }, (_, index) => `SKU-${index},${index % 3}`)]);

  async function ours(size: 3 | 100) {
    const { workflow_id } = await agent('startInvestigation', {
      request_id: randomUUID(),
      paid_on: dayNumber(days[size].pop()),
    });
    await approver('decide', { workflow_id, decision: 'approve' });
    const { tickets } = await agent('resume', { workflow_id });
    assert.equal(tickets.filter(({ outcome }) => outcome === 'created').length, size);
  }

  /** Its client sends both signals at once and waits only for the end, which is the quickest that it can go. */
  async function bare(isLocal = false) {
    const handle = await temporal.workflow.start('bare', {
      workflowId: randomUUID(),
      taskQueue: 'bare',
      args: [isLocal],
    });
    await handle.signal('decide');
    await handle.signal('resume');
    await handle.result();
  }

  const listener = new pg.Client(environment.DATABASE_URL);
  await listener.connect();
  bench.lifetime.onStop(() => listener.end());
  await listener.query('listen bare');
  const commits = new EventEmitter();
  listener.on('notification', ({ payload }) => commits.emit(payload));

  /** Driven as ours is: three calls, each of which waits for its step's one commit. */
  async function driven() {
    const id = randomUUID();
    await Promise.all([
      once(commits, `${id} start`),
      temporal.workflow.start('driven', { workflowId: id, taskQueue: 'bare', args: [id] }),
    ]);
    for (const name of ['decide', 'resume'])
      await Promise.all([once(commits, `${id} ${name}`), temporal.workflow.getHandle(id).signal(name)]);
  }

  const twenty = (run) => () => timed(() => Promise.all(Array.from({ length: 20 }, run)));
  const [oursAtOnce, bareAtOnce] = await medians(9, [twenty(() => ours(3)), twenty(() => bare())]);
  const [three, bareAlone, bareLocal, bareDriven, hundred] = await medians(
    31,
    [
      () => timed(() => ours(3)),
      () => timed(bare),
      () => timed(() => bare(true)),
      () => timed(driven),
      () => timed(() => ours(100)),
    ],
    10,
  );
  const beside = 'a bare workflow';
  return [
    {
      work: 'start, approve, resume: 3 orders',
      beside,
      ours: three,
      theirs: bareAlone,
      unit: 'ms',
      target: 1.2,
    },
    {
      work: 'the same',
      beside: 'a bare workflow with local activities',
      ours: three,
      theirs: bareLocal,
      unit: 'ms',
      target: 1.5,
    },
    {
      work: 'the same',
      beside: 'a bare workflow that is driven as ours is',
      ours: three,
      theirs: bareDriven,
      unit: 'ms',
      target: 1.3,
    },
    {
      work: 'the same, 20 at once',
      beside: '20 bare workflows',
      ours: oursAtOnce,
      theirs: bareAtOnce,
      unit: 'ms',
      target: 1.2,
    },
    {
      work: 'the same with 100 orders',
      beside: '3 orders',
      ours: hundred,
      theirs: three,
      unit: 'ms',
      target: 1.5,
    },
  ];
}
