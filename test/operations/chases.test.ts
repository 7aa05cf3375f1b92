import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { chasingShop, linesFile, ordersBy, outcomesBy } from '../support/chasing.js';
import { startShipwatch, suiteLifetime } from '../support/harness.js';
import { startMailServer } from '../support/mail-server.js';
import { dayIn } from '../support/times.js';

const lifetime = suiteLifetime();
const { mails, control, settings: mail } = await startMailServer(lifetime);
const locked = await startMailServer(lifetime, { user: 'shop', password: 'new' });
const withMail = ['some', 'meanwhile', 'doubt', 'refused', 'hostile', 'signal', 'twice', 'morning', 'cli'];
const shipwatch = await startShipwatch(lifetime, {
  settings: {
    public_url: 'https://shipwatch.example.com',
    shops: {
      ...Object.fromEntries(withMail.map((id) => [id, { mail }])),
      away: { mail: { ...mail, port: 1 } },
      locked: { mail: { ...locked.settings, user_env: 'MAIL_USER', password_env: 'MAIL_PASSWORD' } },
    },
  },
  variables: { MAIL_USER: 'shop', MAIL_PASSWORD: 'lapsed' },
});
const mailsOf = ({ messages }) =>
  mails.filter(({ id }) => messages.some(({ message_id }) => message_id === id));
const TWO = [
  { id: '1', at: 'Acme' },
  { id: '2', at: 'Acme' },
  { id: '3', at: 'Bolt' },
];

async function shopWithAddresses(id: string) {
  const shop = await chasingShop(shipwatch, id, TWO);
  await shop.address('Acme');
  await shop.address('Bolt');
  return shop;
}

const SPLIT = [
  { id: 'M-1', at: 'Acme', sku: 'kettle', paid: 8, ship_by: 7 },
  { id: 'M-1', at: 'Bolt', sku: 'kettle', paid: 8, ship_by: -21 },
  { id: 'M-2', at: 'Bolt', sku: 'mug', ship_by: -0.5 },
];

describe.concurrent('a chase', () => {
  test('blames only the fulfiller whose line is late: in lists, filters, the scorecard and its messages', async ({
    expect,
  }) => {
    const { agent, propose } = await chasingShop(shipwatch, 'split', SPLIT, { line_ship_by: true });
    expect((await agent('listOverdue', {})).items).toMatchObject([
      { order_id: 'M-1', fulfiller: 'Acme', late_fulfillers: ['Acme'] },
    ]);
    expect([
      (await agent('listOverdue', { fulfiller: 'Acme' })).total,
      (await agent('listOverdue', { fulfiller: 'Bolt' })).total,
    ]).toEqual([1, 0]);
    expect((await agent('getScorecard', {})).items).toMatchObject([{ fulfiller: 'Acme', open_late: 1 }]);
    expect(ordersBy(await propose())).toEqual({ Acme: ['M-1'] });
    expect(ordersBy(await propose({ due_within: '24h' }))).toEqual({ Acme: ['M-1'], Bolt: ['M-2'] });
  });

  test("is written in each fulfiller's language, and holds no advice and nobody else's lines", async ({
    expect,
  }) => {
    const lines = [
      { id: '1', at: 'Acme', sku: 'K', name: 'Kettle' },
      { id: '1', at: 'Bolt', sku: 'M', name: 'Mug' },
    ];
    const shop = await chasingShop(shipwatch, 'words', lines, { name: 'Tea House' });
    await shop.address('bolt', { lang: 'zh-CN' });
    const [acme, bolt] = (await shop.propose()).messages;
    expect(acme).toMatchObject({ subject: 'Tea House: 1 order to ship', outcome: null, to: null });
    expect(acme.text).toMatch(
      /^Hello Acme,.*Order 1, to ship by \d{4}-\d\d-\d\d \d\d:\d\d\n {2}1 × Kettle \(K\)\n\nPlease/s,
    );
    expect(bolt.text).toMatch(/^Bolt，您好.*1 × Mug/s);
    expect(acme.text + bolt.text.replace('Mug', '')).not.toMatch(/Mug|warehouse|Advice/);
  });

  test('repeats and conflicts as an investigation does, and refuses an unknown order', async ({ expect }) => {
    const { propose, agent } = await chasingShop(shipwatch, 'repeat', TWO);
    const first = await propose({ request_id: 'r' });
    expect(await propose({ request_id: 'r' })).toEqual(first);
    await expect(propose({ request_id: 'r', fulfiller: 'Bolt' })).rejects.toMatchObject({
      code: 'REQUEST_CONFLICT',
    });
    await expect(propose({ order_ids: ['9'] })).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(
      agent('decideChase', { workflow_id: first.workflow_id, decision: 'approve' }),
    ).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await expect(agent('getInvestigation', { workflow_id: first.workflow_id })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
    await expect(shipwatch.agent('getChase', { workflow_id: first.workflow_id })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
  });

  test('sends only what was approved, word for word', async ({ expect }) => {
    const shop = await shopWithAddresses('some');
    const { workflow_id, messages } = await shop.propose();
    const sent = await shop.approver('decideChase', {
      workflow_id,
      decision: 'approve',
      message_ids: [messages[0].message_id],
    });
    expect([sent.status, outcomesBy(sent)]).toEqual(['completed', { Acme: 'sent', Bolt: 'not_approved' }]);
    expect(mailsOf(sent)).toMatchObject([{ to: ['acme@example.com'], text: sent.messages[0].text }]);
    expect(sent.messages[0].text.replace(/https:\S+/, '[a link for this fulfiller alone]')).toBe(
      messages[0].text,
    );
    expect(JSON.stringify(await shop.agent('getChase', { workflow_id }))).not.toContain('code=');
  });

  test('leaves out what has shipped or been promised since it was drafted', async ({ expect }) => {
    const shop = await shopWithAddresses('meanwhile');
    const { workflow_id } = await shop.propose();
    await shop.statuses({ 1: 'shipped' });
    await shop.approver('recordAnswer', { order_id: '3', answer: 'ships_on', day: dayIn(2) });
    const sent = await shop.approver('decideChase', { workflow_id, decision: 'approve' });
    expect(outcomesBy(sent)).toEqual({ Acme: 'sent', Bolt: 'skipped_changed' });
    expect(mailsOf(sent).map(({ text }) => text.match(/Order \w+/g))).toEqual([['Order 2']]);
  });

  test('asks nobody about a line twice in a day, even if two are approved at once', async ({ expect }) => {
    const shop = await shopWithAddresses('twice');
    const drafts = [await shop.propose(), await shop.propose()];
    const sent = await Promise.all(
      drafts.map(({ workflow_id }) => shop.approver('decideChase', { workflow_id, decision: 'approve' })),
    );
    expect(
      sent
        .flatMap(mailsOf)
        .flatMap(({ to }) => to)
        .sort(),
    ).toEqual(['acme@example.com', 'bolt@example.com']);
    expect(await shop.propose()).toMatchObject({ status: 'no_action', not_asked: { asked_today: 3 } });
    await shop.passDays(1);
    expect(ordersBy(await shop.propose())).toEqual({ Acme: ['1', '2'], Bolt: ['3'] });
  });

  test("with no mail is for a person to copy, and the own warehouse's time to answer starts when they have", async ({
    expect,
  }) => {
    const shop = await chasingShop(shipwatch, 'copy', [{ id: '1' }]);
    const chase = await shop.chase();
    expect([chase.status, outcomesBy(chase)]).toEqual(['completed', { 'own warehouse': 'to_copy' }]);
    const [{ message_id, text }] = (await shop.approver('listMessages', { for_hand: true })).items;
    const state = async () => (await shop.agent('getEvidence', { order_id: '1' })).inquiries[0].state;
    expect([text.includes('/answer?code='), await state()]).toEqual([true, 'not_asked']);
    expect(await shop.approver('markMessageSent', { message_id })).toMatchObject({ outcome: 'sent' });
    expect([await state(), (await shop.approver('listMessages', { for_hand: true })).total]).toEqual([
      'asked',
      0,
    ]);
  });

  test('that waits to be copied loses the orders that ship meanwhile, but a sent one stays as it was', async ({
    expect,
  }) => {
    const shop = await chasingShop(shipwatch, 'stale', TWO);
    const { workflow_id } = await shop.chase();
    await shop.statuses({ 1: 'shipped', 3: 'shipped' });
    const { items } = await shop.approver('listMessages', { for_hand: true });
    expect(items.map(({ text }) => text.match(/Order \w+/g))).toEqual([['Order 2']]);
    await shop.approver('markMessageSent', { message_id: items[0].message_id });
    await shop.statuses({ 2: 'shipped' });
    expect(ordersBy(await shop.agent('getChase', { workflow_id })).Acme).toEqual(['2']);
  });

  test("that a sweep proposed says so if its fulfiller's one message of the day has gone", async ({
    expect,
  }) => {
    const shop = await chasingShop(shipwatch, 'second', TWO);
    const { chase_id } = await shop.agent('startSweep', { request_id: 's', chase: true });
    await shop.chase({ order_ids: ['1', '3'] });
    const { messages } = await shop.approver('decideChase', { workflow_id: chase_id, decision: 'approve' });
    expect(messages.map(({ reason }) => reason)).toEqual(['had_message_today', 'nothing_to_ask']);
    expect(ordersBy(await shop.propose())).toEqual({ Acme: ['2'] });
  });

  test('asks about a promise that no export has judged only if its order is named', async ({ expect }) => {
    const shop = await chasingShop(shipwatch, 'unjudged', [{ id: '1', at: 'Acme' }]);
    await shop.approver('recordAnswer', { order_id: '1', answer: 'ships_on', day: dayIn(0) });
    expect((await shop.propose({ order_ids: ['1'] })).status).toBe('no_action');
    await shop.passDays(1);
    expect((await shop.propose()).status).toBe('no_action');
    expect(ordersBy(await shop.propose({ order_ids: ['1'] }))).toEqual({ Acme: ['1'] });
  });

  test('keeps names as text in the headers of a mail', async ({ expect }) => {
    const name = '=?utf-8?q?x=0D=0ABcc:_eve@example.com?=';
    const shop = await chasingShop(shipwatch, 'hostile', [{ id: '1', at: 'Acme' }], {
      name: `Shop\r\nBcc: eve@example.com ${name}`,
    });
    await shop.address('Acme');
    await expect(shop.address('Acme', { email: 'a@example.com, eve@example.com' })).rejects.toMatchObject({
      code: 'VALIDATION_FAILED',
    });
    const [{ to, headers }] = mailsOf(await shop.chase());
    expect(to).toEqual(['acme@example.com']);
    expect(headers).not.toMatch(/^Bcc|=\?utf-8\?q\?x/m);
  });

  test('is approved by the signal that `show` prints, and its history holds neither text nor link', async ({
    expect,
  }) => {
    const shop = await shopWithAddresses('signal');
    const { workflow_id } = await shop.propose();
    const { stdout } = await shipwatch.cli(['show', workflow_id, '--signal'], {
      env: { SHIPWATCH_TOKEN: shop.tokens.approver },
    });
    await execa(
      stdout.split('\n').find((line) => line.includes('workflow signal') && line.includes('"approve"')),
      { shell: true },
    );
    const handle = shipwatch.temporal.workflow.getHandle(workflow_id);
    expect([await handle.result(), (await handle.describe()).type]).toEqual(['completed', 'chase']);
    const payloads = JSON.stringify((await handle.fetchHistory()).events, (_, value) =>
      value?.type === 'Buffer' ? Buffer.from(value.data).toString() : value,
    );
    const history =
      payloads + [...payloads.matchAll(/"data":"([\w+/=]+)"/g)].map(([, data]) => atob(data)).join();
    expect(history).toContain('awaiting_approval');
    expect(history).not.toMatch(/code=|acme@|Hello/);
  });

  test("that a sweep proposes takes the place of an earlier one's drafts, and adds none for what waits", async ({
    expect,
  }) => {
    const shop = await shopWithAddresses('morning');
    const sweep = async (request_id) =>
      shop.agent('getChase', {
        workflow_id: (await shop.agent('startSweep', { request_id, chase: true })).chase_id,
      });
    const first = await sweep('one');
    expect(await sweep('two')).toMatchObject({ status: 'no_action', not_asked: { proposed: 3 } });
    await shipwatch.upload('morning', linesFile([{ id: '4', at: 'Bolt' }]));
    const third = await sweep('three');
    expect(ordersBy(third)).toEqual({ Bolt: ['3', '4'] });
    const sent = await Promise.all(
      [first, third].map(({ workflow_id }) =>
        shop.approver('decideChase', { workflow_id, decision: 'approve' }),
      ),
    );
    expect(sent.map(outcomesBy)).toEqual([{ Acme: 'sent', Bolt: 'skipped_changed' }, { Bolt: 'sent' }]);
  });

  test('waits for a mail server that is away, and leaves nothing in doubt', async ({ expect }) => {
    const shop = await shopWithAddresses('away');
    const chase = await shop.chase();
    expect(chase).toMatchObject({
      status: 'ticketing',
      request_pending: true,
      error: { detail: expect.stringContaining('Messages are delayed') },
    });
    await expect
      .poll(async () => outcomesBy(await shop.agent('getChase', { workflow_id: chase.workflow_id })))
      .toEqual({ Acme: null, Bolt: null });
  });

  test('can be run from the command line', async ({ expect }) => {
    await chasingShop(shipwatch, 'cli', TWO);
    const cli = async (...args: string[]) =>
      (await shipwatch.cli([...args, '--shop', 'cli'], { input: 'y\n' })).stdout;
    expect(await cli('fulfiller', 'set', 'ACME', '--email', 'acme@example.com', '--lang', 'zh-CN')).toMatch(
      /Acme +acme@example.com +zh-CN +2/,
    );
    const set = (name: string) => shipwatch.cli(['fulfiller', 'set', name, '--lang', 'en', '--shop', 'cli']);
    expect([(await set('Bolt')).stderr, (await set('Bolts')).stderr]).toEqual([
      '',
      expect.stringMatching(/new fulfiller.*nearest names are: Bolt/),
    ]);
    const { workflow_id } = JSON.parse(await cli('chase', '--json'));
    expect(await cli('approve', workflow_id)).toMatch(
      /Hello Bolt.*answer\?code=.*Acme +2 +sent.*Bolt +1 +to_copy/s,
    );
    expect(await cli('answer', '3', '--shipped', 'TRACK-1')).toContain('has shipped, tracking “TRACK-1”');
    expect(await cli('worklist')).toContain('0 chase, 3 wait');
  });
});

describe('a mail server that', () => {
  test('drops its reply leaves the message in doubt, and it is never sent again', async () => {
    const shop = await shopWithAddresses('doubt');
    control.fault = ({ to }) => (to[0].startsWith('acme') ? 'drop_reply' : undefined);
    const chase = await shop.chase();
    control.fault = undefined;
    const { workflow_id, messages } = chase;
    expect([chase.status, outcomesBy(chase)]).toEqual(['blocked', { Acme: 'unknown', Bolt: 'sent' }]);
    expect((await shop.agent('resumeChase', { workflow_id })).status).toBe('blocked');
    expect((await shop.propose()).status).toBe('no_action');
    await shop.approver('markMessageSent', { message_id: messages[0].message_id });
    await expect.poll(async () => (await shop.agent('getChase', { workflow_id })).status).toBe('completed');
    expect(mailsOf(chase)).toHaveLength(2);
  });

  test('refuses the password leaves a person only the message that has its link', async () => {
    const shop = await shopWithAddresses('locked');
    const { status, messages } = await shop.chase();
    expect([status, ...messages.map(({ outcome }) => outcome)]).toEqual(['blocked', 'failed', 'failed']);
    expect(messages.map(({ by_hand, text }) => [by_hand, text.includes('code=')])).toEqual([
      [true, true],
      [false, false],
    ]);
    await expect(
      shop.approver('markMessageSent', { message_id: messages[1].message_id }),
    ).rejects.toMatchObject({ code: 'WRONG_STATUS' });
  });

  test('refuses a message fails it, and a resume sends it once', async () => {
    const shop = await shopWithAddresses('refused');
    control.fault = ({ to }) => (to[0].startsWith('acme') ? 550 : undefined);
    const chase = await shop.chase();
    control.fault = undefined;
    expect([chase.status, outcomesBy(chase)]).toEqual(['blocked', { Acme: 'failed', Bolt: 'sent' }]);
    expect(outcomesBy(await shop.agent('resumeChase', { workflow_id: chase.workflow_id }))).toEqual({
      Acme: 'sent',
      Bolt: 'sent',
    });
    expect(mailsOf(chase)).toHaveLength(2);
  });
});

test('an answer is shown as said, changes no status or certainty, and may not be stated as a cause', async () => {
  const shop = await chasingShop(shipwatch, 'said', [{ id: '1', at: 'Acme' }]);
  const record = (answer) => shop.approver('recordAnswer', { order_id: '1', fulfiller: 'acme', ...answer });
  for (const wrong of [
    { answer: 'ships_on' },
    { answer: 'shipped', day: dayIn(1) },
    { answer: 'ships_on', day: dayIn(400) },
  ])
    await expect(record(wrong)).rejects.toMatchObject({ code: 'VALIDATION_FAILED' });
  await expect(shop.agent('recordAnswer', { order_id: '1', answer: 'shipped' })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
  for (const _retry of [1, 2]) await record({ answer: 'cannot_ship', reason: '=Out of stock' });

  const said = [{ fulfiller: 'Acme', answer: 'cannot_ship', by: 'said approver', via: 'team' }];
  expect(await shop.agent('getEvidence', { order_id: '1' })).toMatchObject({
    status: 'paid',
    findings: [{ code: 'unknown' }],
    answers: said,
  });
  expect((await shop.ticketAll()).report.items).toMatchObject([{ answers: said }]);
  expect(await shop.ticket('1')).toMatchObject({ answers: said, last_word: said[0] });

  const issuesIn = async (claim) =>
    (await shop.agent('checkReport', { orders: [{ order_id: '1', ...claim }] })).issues.map(
      ({ code }) => code,
    );
  expect(await issuesIn({ causes: [{ code: 'out_of_stock', certainty: 'observed' }] })).toEqual([
    'answer_as_fact',
  ]);
  expect(await issuesIn({ answers: ['shipped'] })).toEqual(['answer_not_on_record']);
  expect(await issuesIn({ answers: ['cannot_ship'] })).toEqual([]);
  const csv = new TextDecoder().decode((await shop.agent('downloadTickets', {})).bytes);
  expect(csv).toMatch(/"Said by Acme.*=Out of stock/);
  await shipwatch.admin('eraseOrderText', { shop: 'said', order_id: '1' });
  expect(JSON.stringify(await shop.ticket('1'))).not.toContain('Out of stock');
});
