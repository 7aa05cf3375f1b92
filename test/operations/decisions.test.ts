import { execa } from 'execa';
import { beforeAll, expect, inject, test } from 'vitest';
import { paidOrders, type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime, {
    settings: { verify_tickets: true, temporal_ui: 'http://temporal.example' },
  });
});

async function newApprover(name: string) {
  const { id, token } = await shipwatch.admin('createToken', { shop: 'A', role: 'approver', name });
  return { id, client: shipwatch.as(token) };
}

test('a second approver with the same decision is told who decided, and their note is kept on the timeline', async () => {
  const workflow_id = await shipwatch.approved();
  const { client } = await newApprover('night shift');
  expect(await client('decide', { workflow_id, decision: 'approve', note: 'call them too' })).toMatchObject({
    next_step: expect.stringContaining('local approver had already decided'),
    already_decided: true,
    decision: { approver: 'local approver', note: null },
  });
  const { items } = await client('getTimeline', { workflow_id });
  expect(items.at(-1)).toMatchObject({ actor: 'night shift', detail: 'call them too' });
  const retried = await shipwatch.approver('decide', { workflow_id, decision: 'approve' });
  expect(retried.already_decided).toBeUndefined();
});

test('a note that is added to a printed signal is recorded as unsigned, and a signed one cannot be changed', async () => {
  async function decisionAfter(signedNote: string | undefined, ...sentNotes: string[]) {
    const { workflow_id } = await shipwatch.investigate();
    const { approve } = await shipwatch.approver('prepareSignal', { workflow_id, note: signedNote });
    for (const note of sentNotes)
      await shipwatch.temporal.workflow.getHandle(workflow_id).signal('decide', { ...approve.input, note });
    await expect.poll(() => shipwatch.statusOf(workflow_id)).toBe('approved');
    return (await shipwatch.agent('getInvestigation', { workflow_id })).decision;
  }
  expect(await decisionAfter(undefined, 'added')).toMatchObject({ note: 'added', note_unsigned: true });
  expect(await decisionAfter('mine', 'forged', 'mine')).toMatchObject({ note: 'mine', note_unsigned: false });
});

test("an investigation that is named like a sweep's batch does not take that batch's place", async () => {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, paidOrders(3));
  const hash = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from('morning'))).toString('hex');
  const request_id = `sweep-${shop.id}-${hash.slice(0, 24)}/001`;
  await shop.agent('startInvestigation', { request_id, paid_on: '2001-01-01' });
  expect((await shop.agent('startSweep', { request_id: 'morning' })).investigations).toMatchObject([
    { request_id, order_count: 3, status: 'awaiting_approval' },
  ]);
});

test('a completed investigation stays completed when its approver is revoked, and another approver can look again', async () => {
  const { id, client } = await newApprover('leaver');
  const { workflow_id } = await shipwatch.investigate({ auto_resume: true });
  expect((await client('decide', { workflow_id, decision: 'approve' })).status).toBe('completed');
  await shipwatch.admin('revokeToken', { id });
  const refusal = await shipwatch.agent('verifyInvestigation', { workflow_id }).catch((error) => error);
  expect([await shipwatch.statusOf(workflow_id), refusal.code]).toEqual(['completed', 'COULD_NOT_LOOK']);
  expect((await shipwatch.approver('verifyInvestigation', { workflow_id })).verification.passed).toBe(true);
});

test("an agent gets the ticket check's verdict, and nothing of the page that the approver's sign-in opened", async () => {
  const { id, client } = await newApprover('short stay');
  const { workflow_id } = await shipwatch.investigate();
  await client('decide', { workflow_id, decision: 'approve' });
  await shipwatch.admin('revokeToken', { id });
  await shipwatch.agent('resume', { workflow_id });
  const seenBy = async (who) => (await who('getInvestigation', { workflow_id })).verification;

  const forAgent = (await shipwatch.agent('verifyInvestigation', { workflow_id })).verification;
  expect(forAgent).toMatchObject({
    failure_class: 'session',
    page_summary: { title: '', untrusted_text: '' },
    screenshot_url: null,
  });
  expect(await seenBy(shipwatch.agent)).toEqual(forAgent);
  const { page_summary, screenshot_url } = await seenBy(shipwatch.approver);
  expect(page_summary.untrusted_text).toContain('Sign in');
  const screenshot = { id: screenshot_url.split('/').at(-1) };
  expect((await shipwatch.approver('getScreenshot', screenshot)).type).toBe('image/png');
  await expect(shipwatch.agent('getScreenshot', screenshot)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('one query in Temporal lists exactly what awaits approval in a shop, and `list` links to it', async () => {
  const [shop, other] = [await shipwatch.addShop(), await shipwatch.addShop()];
  for (const { id } of [shop, other]) await shipwatch.upload(id, paidOrders(2));
  const start = async (of = shop) => (await shipwatch.investigate({}, of.agent)).workflow_id;
  const waiting = [await start(), await start()].sort();
  await start(other);
  await shop.approver('decide', { workflow_id: await start(), decision: 'approve' });
  await shop.approver('decide', { workflow_id: await start(), decision: 'reject' });
  await shop.agent('cancel', { workflow_id: await start() });

  const { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace } = shipwatch.environment.variables;
  async function listed(query: string) {
    const args = ['workflow', 'list', '--query', query, '--address', address, '-n', namespace, '-o', 'json'];
    const { stdout } = await execa(inject('parts').temporalProgram, args);
    return JSON.parse(stdout)
      .map(({ execution }) => execution.workflowId)
      .sort();
  }
  const query = `InvestigationStatus='awaiting_approval' AND ShopId='${shop.id}'`;
  await expect.poll(() => listed(query)).toEqual(waiting);
  expect(await listed(`${query} AND OrderCount=2`)).toEqual(waiting);
  const link = /http:\/\/temporal\.example\S+/.exec(
    (await shipwatch.cli(['list', '--shop', shop.id])).stdout,
  );
  expect(await listed(new URL(link[0]).searchParams.get('query'))).toEqual(waiting);
});
