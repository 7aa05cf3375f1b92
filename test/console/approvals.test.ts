import { describe, expect, test } from 'vitest';
import { daysAgo } from '../support/times.js';
import { enter, follow, PASSWORD, press, shopWithLateOrders, startConsole, textOf } from './people.js';

const { shipwatch, newPage, signedIn, joined } = await startConsole({ settings: { verify_tickets: true } });

const APPROVE = 'Approve and open tickets';

async function awaitingApproval() {
  const shop = await shopWithLateOrders(shipwatch, 3);
  return { shop, ...(await shop.investigate()) };
}

describe('an investigation', () => {
  test('a person signs in, approves two of three orders, and sees their tickets, with no script', async () => {
    const { shop, workflow_id } = await awaitingApproval();
    const page = await signedIn(shop.tokens.approver, '/', { javaScriptEnabled: false });
    await page.getByRole('link', { name: 'Approvals' }).click();
    await page.locator('#waiting').getByRole('link', { name: '3 orders' }).click();
    await page.getByLabel('Note for the record').fill('N1001 leaves today');
    for (const button of ['Untick these', 'Tick all']) await press(page, button);
    await page.getByLabel('Open a ticket for N1001').uncheck();
    await press(page, 'By fulfiller');
    await press(page, APPROVE);

    expect(await shop.agent('getInvestigation', { workflow_id })).toMatchObject({
      status: 'completed',
      decision: { note: 'N1001 leaves today', order_ids: ['N1000', 'N1002'] },
    });
    expect(await page.getByRole('status').innerText()).toBe('2 tickets opened.');
    expect(await textOf(page, '.timeline')).toMatch(/Approved.*2 orders.*N1001 leaves today/s);
    expect(await textOf(page, '#page-check')).toContain('Passed');
    expect(await page.locator('.outcomes .badge').allInnerTexts()).toEqual([
      'created',
      'not approved',
      'created',
    ]);
    await page.getByRole('link', { name: 'See the tickets' }).click();
    await page.waitForURL(/tickets/);
    expect(await page.locator('.ticket-id').allInnerTexts()).toEqual(['TK-N1000', 'TK-N1002']);
  });

  test('an order that was snoozed after the report is marked as changed, and is not ticked', async () => {
    const { shop, console_url } = await awaitingApproval();
    await shop.approver('snoozeOrder', { order_id: 'N1001', until: '2999-01-01', reason: 'agreed' });
    const page = await signedIn(shop.tokens.approver, console_url);
    const ticks = await page.locator('.tick input').evaluateAll((boxes) => boxes.map((box) => box.checked));
    expect(ticks).toEqual([true, false, true]);
    expect(await textOf(page, '.orders li:nth-child(2)')).toContain('now snoozed until 2999-01-01');
    expect(await textOf(page, '.changes')).toMatch(/1 order changed since the report.*N1001/s);
  });

  test('the keyboard alone approves, and Enter on a tick decides nothing', async () => {
    const { shop, console_url, workflow_id } = await awaitingApproval();
    const { login } = await joined({ shop: shop.id, rights: 'approver', name: 'Typist' });
    const page = await newPage();
    const tabTo = async (selector: string) => {
      for (let presses = 0; presses < 40; presses++) {
        if (await page.locator(`${selector}:focus`).count()) return;
        await page.keyboard.press('Tab');
      }
      throw new Error(`Tab never reached ${selector}`);
    };
    await page.goto(console_url);
    await page.locator('[name=login]:focus').waitFor();
    await page.keyboard.insertText(login);
    await page.keyboard.press('Tab');
    await page.keyboard.insertText(PASSWORD);
    await enter(page);
    await tabTo('[name=untick]');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await tabTo('[value=N1000]');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Space');
    await tabTo('[value=approve]');
    await enter(page);
    await tabTo('a.primary');
    await enter(page);

    expect(await page.locator('.ticket-id').allInnerTexts()).toEqual(['TK-N1001', 'TK-N1002']);
    expect(await shipwatch.statusOf(workflow_id)).toBe('completed');
  });

  test('approving with no tick is refused and keeps the note, and rejecting needs no tick', async () => {
    const { shop, console_url, statusOf } = await awaitingApproval();
    const page = await signedIn(shop.tokens.approver, console_url);
    await page.getByRole('button', { name: 'Tick none' }).click();
    await page.getByLabel('Note for the record').fill('not these');
    await press(page, APPROVE);
    expect(await page.getByRole('alert').innerText()).toContain('No order is ticked');
    expect(await page.locator('input:checked').count()).toBe(0);
    expect(await statusOf()).toBe('awaiting_approval');

    await press(page, 'Reject');
    expect(await textOf(page)).toMatch(/rejected it.*not these/);
    expect(await statusOf()).toBe('rejected');
  });

  test('whoever decides second is told that the first decision stands', async () => {
    const { shop, console_url, workflow_id } = await awaitingApproval();
    const page = await signedIn(shop.tokens.approver, console_url);
    await shop.approver('decide', { workflow_id, decision: 'reject' });
    await press(page, APPROVE);
    expect(await page.getByRole('alert').innerText()).toContain('the first decision stands');
  });

  test("a refusal speaks to the person, without an agent's next step", async () => {
    const { shop, console_url, workflow_id } = await awaitingApproval();
    const page = await signedIn(shop.tokens.approver, console_url);
    await shop.agent('cancel', { workflow_id });
    await press(page, APPROVE);
    expect(await page.getByRole('alert').innerText()).toBe(
      'Nothing was done, because its status is now “Cancelled”.',
    );
  });

  test("the approver's signal, copied from the page, decides; an agent is shown neither it nor a form", async () => {
    const { shop, console_url, workflow_id, statusOf } = await awaitingApproval();
    const agent = await signedIn(shop.tokens.agent, console_url);
    expect(await agent.content()).not.toMatch(/proof|name="decision"/);
    expect((await agent.request.get(`${console_url}/signal`)).status()).toBe(403);

    const page = await signedIn(shop.tokens.approver, console_url);
    await follow(page, 'Answer through Temporal instead');
    const json = await page.locator('pre').nth(1).textContent();
    await shipwatch.temporal.workflow.getHandle(workflow_id).signal('decide', JSON.parse(json ?? ''));
    await expect.poll(statusOf).toBe('approved');
    await page.goto(console_url);
    await page.getByText('Cancel the investigation').click();
    expect([await textOf(page, '.confirm'), await statusOf()]).toEqual([
      expect.stringContaining('cannot be undone'),
      'approved',
    ]);
    await press(page, 'Yes, cancel it');
    expect(await statusOf()).toBe('cancelled');
  });

  test('a failed page check needs a hand, and shows its screenshot', async () => {
    const { shop, workflow_id, console_url, statusOf } = await awaitingApproval();
    const leaver = await shipwatch.admin('createToken', { shop: shop.id, role: 'approver', name: 'leaver' });
    await shipwatch.as(leaver.token)('decide', { workflow_id, decision: 'approve' });
    await shipwatch.admin('revokeToken', { id: leaver.id });
    const page = await signedIn(shop.tokens.approver, console_url);
    await press(page, 'Open the tickets');

    expect(await statusOf()).toBe('unverified');
    expect(await textOf(page, '#page-check')).toContain('Failed (session)');
    expect(
      await page.locator('.screenshot').evaluate((image: HTMLImageElement) => image.naturalWidth),
    ).toBeGreaterThan(0);
    const inbox = `/console/${shop.id}/investigations`;
    await page.goto(inbox);
    expect(await textOf(page, '#stuck')).toContain('Written, not verified');

    // Looking again uses the sign-in of whoever asks, which is still good.
    await page.goto(console_url);
    await press(page, 'Look again');
    expect(await textOf(page, '.timeline')).toMatch(/page check: session.*page check: passed/s);
    await page.goto(inbox);
    expect(await page.locator('#stuck').count()).toBe(0);
  });

  test('an order whose text is HTML shows as text, from its report to its ticket', async () => {
    const id = '#1/<img src=x>&"';
    const note = '<script>alert(1)</script>';
    const shop = await shopWithLateOrders(shipwatch, 1);
    const cell = `"${id.replaceAll('"', '""')}"`;
    await shipwatch.upload(shop.id, `order_id,status,paid_at\n${cell},paid,${daysAgo(4)}`);
    await shipwatch.upload(shop.id, `order_id,type,at,note\n${cell},warehouse_hold,${daysAgo(3)},${note}`);
    const { console_url, statusOf } = await shop.investigate();
    const page = await signedIn(shop.tokens.approver, console_url);
    const expectText = async (...texts: string[]) => {
      for (const text of texts) expect(await textOf(page)).toContain(text);
      expect(await page.locator('main img, body script').count()).toBe(0);
    };
    await page.getByText('Evidence and advice').last().click();
    await expectText(id, note);
    await press(page, APPROVE);
    expect(await statusOf()).toBe('completed');
    await page.goto(`/console/${shop.id}/tickets`);
    await expectText(`TK-${id}`);
    await page.getByRole('link', { name: `TK-${id}`, exact: true }).click();
    await page.getByRole('link', { name: id, exact: true }).click();
    await page.waitForURL(/order\?/);
    await expectText(`Order ${id}`, note);
  });
});

describe('a sweep', () => {
  test("one page decides its batches, reports each one's result, and lists what is still unshipped", async () => {
    const shop = await shopWithLateOrders(shipwatch, 102);
    const { console_url, investigations } = await shop.agent('startSweep', { request_id: 'morning' });
    const statuses = () =>
      Promise.all(investigations.map(({ workflow_id }) => shipwatch.statusOf(workflow_id)));
    const page = await signedIn(shop.tokens.approver, console_url);
    expect(await textOf(page)).toContain('100 orders have no known cause');

    await page.locator('summary', { hasText: 'The 100 orders' }).click();
    for (const id of ['N1000', 'N1100', 'N1101']) await page.getByLabel(`Open a ticket for ${id}`).uncheck();
    await press(page, 'Approve this batch', 1);
    expect(await page.getByLabel('Open a ticket for N1000').isChecked()).toBe(false);
    expect(await statuses()).toEqual(['awaiting_approval', 'awaiting_approval']);

    await press(page, 'Approve all that is ticked');
    expect(await page.locator('#results p').allInnerTexts()).toEqual([
      'Batch 1 Completed',
      expect.stringMatching(/Batch 2 Awaiting approval No order is ticked/),
    ]);
    expect(await textOf(page, '#unshipped')).toMatch(/\b99\b/);

    await press(page, 'Reject all');
    expect(await statuses()).toEqual(['completed', 'rejected']);
  });
});
