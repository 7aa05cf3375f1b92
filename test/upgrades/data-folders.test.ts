import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { newEnvironment, spawnShipwatch, suiteLifetime } from '../support/harness.js';
import { BACKUP, DESK_VARIABLES, startDesk, unpack, webhook } from './data-folder.js';
import { callerOf } from './http.js';
import { FIXTURES, readFixture, releases } from './releases.js';

/** An empty variable counts as unset, so `serve` runs its own database and Temporal. */
const EMBEDDED = { DATABASE_URL: '', TEMPORAL_ADDRESS: '', TEMPORAL_NAMESPACE: '' };

const backupOf = (release: string) => join(FIXTURES, release, BACKUP);

const LEFT = releases().flatMap((release) => [
  ['data folder', release],
  ...(release === '0.1.0' ? [] : [['backup', release]]),
]);

describe.each(LEFT)('the %s that %s left', (kind, release) => {
  const { investigations, sweep_id, signal, webhook_ids, chase_workflow_id } = JSON.parse(
    readFixture(release, 'data-folder.json'),
  );
  const lifetime = suiteLifetime();
  let server: Awaited<ReturnType<typeof spawnShipwatch>>;
  let desk: Awaited<ReturnType<typeof startDesk>>;
  let receiver: Awaited<ReturnType<typeof startWebhookReceiver>>;
  let admin: ReturnType<typeof callerOf>;

  beforeAll(async () => {
    desk = await startDesk((order_id, response) => response.end(JSON.stringify({ id: order_id })));
    lifetime.onStop(desk.close);
    receiver = await startWebhookReceiver();
    lifetime.onStop(receiver.close);
    const { environment } = await newEnvironment(lifetime, {
      settings: {
        shops: {
          hooked: { desk: webhook(desk.url) },
          past: { raise_after: '1s', notices: [receiver.settings] },
        },
      },
      variables: { ...EMBEDDED, ...DESK_VARIABLES, ...receiver.env },
    });
    if (kind === 'backup')
      await execa(process.execPath, [BUILT_CLI, 'restore', backupOf(release)], {
        cwd: environment.cwd,
        env: environment.variables,
      });
    else await unpack(release, environment.dataDir);
    server = await spawnShipwatch(environment, lifetime, ['--port', '0']);
    admin = callerOf(server.url, server.admin_token);
  });

  async function read(workflow_id: string) {
    const { status, tickets, error } = await admin(`/v1/investigations/${workflow_id}`);
    const outcomes = Object.fromEntries(tickets.map(({ order_id, outcome }) => [order_id, outcome]));
    return { workflow_id, status, outcomes, error_code: error?.code ?? null };
  }

  async function resumeToTheEnd(workflow_id: string) {
    await admin(`/v1/investigations/${workflow_id}/resume`, {});
    await expect.poll(() => server.statusOf(workflow_id)).toBe('completed');
    return (await read(workflow_id)).outcomes;
  }

  test('it runs on PostgreSQL', () => {
    expect(server.output()).toMatch(/Database +PostgreSQL \d+, embedded/);
  });

  test('what had ended reads as it did', async () => {
    for (const status of ['completed', 'unverified', 'failed'])
      expect(await read(investigations[status].workflow_id)).toEqual({ status, ...investigations[status] });
    expect((await admin(`/v1/sweeps/${sweep_id}?shop=live`)).error.code).toBe('STALE_DATA');
  });

  test('the sentences that it stored read well in both languages', async () => {
    async function sentencesIn(lang: string) {
      const answers = [await admin(`/v1/sweeps/${sweep_id}?shop=live&lang=${lang}`)];
      for (const { workflow_id } of Object.values(investigations))
        for (const part of ['', '/timeline'])
          answers.push(await admin(`/v1/investigations/${workflow_id}${part}?lang=${lang}`));
      return [...new Set(JSON.stringify(answers).match(/(?<="(detail|advice)":")[^"]+/g))].join('\n');
    }
    const sentences = `${await sentencesIn('en')}\n\n${await sentencesIn('zh-CN')}\n`;
    await expect(sentences).toMatchFileSnapshot(`sentences-of-${release}.txt`);
  });

  test('what it left waiting joins the query that lists approvals in Temporal', async () => {
    const query = "InvestigationStatus='awaiting_approval' AND ShopId='A'";
    const args = ['workflow', 'list', '--query', query, '--address', server.temporal_address];
    await expect
      .poll(async () => (await execa(inject('parts').temporalProgram, args)).stdout)
      .toContain(investigations.awaiting_approval.workflow_id);
  });

  test('a ticket that was waiting to be raised again is raised', async () => {
    await expect
      .poll(() => receiver.proxy.requests.map(({ body }) => body).join())
      .toMatch(/notice\.still_late.*TK-P1/);
  });

  test('the signal that it printed still approves, and the tickets are opened', async () => {
    const { workflow_id } = investigations.awaiting_approval;
    expect(await server.statusOf(workflow_id)).toBe('awaiting_approval');
    await execa(inject('parts').temporalProgram, [...signal.words, '--address', server.temporal_address]);
    await expect.poll(() => server.statusOf(workflow_id)).toBe('approved');
    expect(await resumeToTheEnd(workflow_id)).toEqual({
      A1001: 'created',
      A1002: 'created',
      A1003: 'created',
    });
    expect((await admin('/v1/tickets?shop=A')).total).toBe(3);
  });

  if (chase_workflow_id)
    test('the chase that awaited approval can be approved', async () => {
      const approver = callerOf(server.url, server.shops.tour.approver_token);
      await approver(`/v1/chases/${chase_workflow_id}/decision`, { decision: 'approve' });
      await expect
        .poll(() => approver(`/v1/chases/${chase_workflow_id}`))
        .toMatchObject({ status: 'completed' });
    });

  test('a blocked investigation completes, and sends only the rest, under the same webhook ids', async () => {
    const { workflow_id } = investigations.blocked;
    expect(await server.statusOf(workflow_id)).toBe('blocked');
    // Later releases store the address that a ticket in doubt went to. This desk has another, so a person must say.
    if (!['0.1.0', '0.2.0'].includes(release))
      await callerOf(server.url, server.shops.hooked.approver_token)('/v1/tickets/W3/settlement', {
        on_desk: false,
      });
    expect(await resumeToTheEnd(workflow_id)).toEqual({ W1: 'created', W2: 'created', W3: 'created' });
    expect(desk.webhookIds).toEqual({ W2: webhook_ids.W2, W3: webhook_ids.W3 });
  });
});
