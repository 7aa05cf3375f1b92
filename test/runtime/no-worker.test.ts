// What waits for a worker: signals while none runs, and page checks while all are busy.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { createClient } from '../../src/client/client.js';
import { launch } from '../../src/evaluation/acceptance/process.js';
import { newEnvironment, spawnShipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';

describe.concurrent('work that has to wait', () => {
  const lifetime = suiteLifetime();

  test('with no worker, a decision or resume counts only if it was sent before the expiry', async ({
    expect,
  }) => {
    const { environment, temporal } = await newEnvironment(lifetime, {
      settings: { approval: { expires_after: '25s' } },
      variables: { SHIPWATCH_SECRET: 'one secret for every process' },
    });
    const first = await spawnShipwatch(environment, lifetime);
    const api = launch(['api', '--port', '0'], environment, lifetime);
    const [, url] = await api.prints(/"url":"([^"]+)"/);
    const approver = createClient(() => ({ url, token: first.shops.A.approver_token }));
    const start = async () => (await first.investigate()).workflow_id;
    const [inTime, lateSignal, lateCall, lateResume] = [
      await start(),
      await start(),
      await start(),
      await first.approved(),
    ];
    const signalOf = async (workflow_id) => (await approver('prepareSignal', { workflow_id })).reject.input;
    const [early, late] = [await signalOf(inTime), await signalOf(lateSignal)];
    const { expires_at } = await approver('getInvestigation', { workflow_id: lateResume });
    await first.kill('SIGTERM');

    await temporal.workflow.getHandle(inTime).signal('decide', early);
    await sleep(Date.parse(expires_at) - Date.now() + 500);
    await temporal.workflow.getHandle(lateSignal).signal('decide', late);
    await temporal.workflow.getHandle(lateResume).signal('resume');
    await expect(approver('decide', { workflow_id: lateCall, decision: 'approve' })).rejects.toMatchObject({
      code: 'WRONG_STATUS',
      extra: { investigation_status: 'expired' },
    });

    launch(['worker', '--queues', 'main'], environment, lifetime);
    const ends = [inTime, lateSignal, lateCall, lateResume].map((id) =>
      temporal.workflow.getHandle(id).result(),
    );
    expect(await Promise.all(ends)).toEqual(['rejected', 'expired', 'expired', 'expired']);
  });

  test('a ticket check that queues for over two minutes behind other checks still gets its verdict', {
    timeout: 240_000,
  }, async ({ expect }) => {
    const site = await listen((_request, _body, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<main>Paid</main>'),
    );
    lifetime.onStop(site.close);
    const slow = {
      site: 'shop',
      path: '/{id}',
      ready: 'main',
      timeout: '130s',
      assert: [{ selector: 'main', text: 'Shipped' }],
    };
    const shipwatch = await startShipwatch(lifetime, {
      settings: {
        verify_tickets: true,
        sites: { shop: { origin: site.url, session: 'none' } },
        checks: { slow },
      },
    });
    // A worker runs four checks at once.
    for (const business_id of '1234')
      shipwatch.agent('verifyAction', { action: 'slow', business_id }).catch(() => {});
    await sleep(3000);
    const workflow_id = await shipwatch.approved({ auto_resume: true });
    await expect
      .poll(() => shipwatch.statusOf(workflow_id), { timeout: 200_000, interval: 1000 })
      .not.toBe('ticketing');
    expect(await shipwatch.statusOf(workflow_id)).toBe('completed');
  });
});
