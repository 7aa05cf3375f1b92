import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { connectDesk } from '../../src/desks/connect-desk.js';
import { DeskSettings } from '../../src/desks/settings.js';
import { ShipwatchError } from '../../src/domain/common/errors.js';
import { isCreate, isRead } from '../support/fault-proxy.js';
import { listen } from '../support/listen.js';

export const signal = new AbortController().signal;
const WRONG_SECRET = randomBytes(24).toString('base64');

export function aTicket(fields = {}) {
  const order_id = `A${randomBytes(4).toString('hex')}`;
  return {
    key: randomBytes(16).toString('hex'),
    ticket_id: `TK-${order_id}`,
    shop: 'demo',
    order_id,
    subject: `TK-${order_id}: paid and not shipped`,
    lines: ['仓库暂停 (observed)', 'Approved by approver'],
    findings: [{ code: 'warehouse_hold', certainty: 'observed', summary: '仓库暂停' }],
    approver: 'approver',
    link: 'https://shipwatch.example.com/investigations/1',
    ...fields,
  };
}

export function deskOf({ settings, env }, changes = {}, secret = (name) => env[name]) {
  return connectDesk(DeskSettings.parse({ ...settings, ...changes }), { secret });
}

/** What every outside desk must do. `target` has `settings` that lead through its `proxy`, `env` and `tickets()`. */
export function deskContract(target) {
  const { proxy } = target;
  const desk = deskOf(target);
  const copiesOf = async ({ key }) =>
    (await target.tickets()).filter((held) => JSON.stringify(held).includes(key));
  const never = new Promise(() => {});

  /** Settles a doubt in each way that the desk offers, and expects one ticket at the end. */
  async function expectSettled(ticket) {
    await vi.waitFor(async () => expect(await copiesOf(ticket)).toHaveLength(1), 20_000);
    const external_id = String((await copiesOf(ticket))[0].id);
    if (desk.lookUp) expect(await desk.lookUp(ticket, signal)).toMatchObject({ external_id });
    if (desk.dropsRepeatsForMs > 0)
      expect(await desk.send(ticket, signal)).toMatchObject({ state: 'confirmed', external_id });
    expect(await copiesOf(ticket)).toHaveLength(1);
  }

  describe(`the ${target.settings.kind} desk`, { timeout: 60_000 }, () => {
    beforeEach(() => proxy.reset());

    test('makes a ticket with the text and the link, and gives its id and address', async () => {
      const ticket = aTicket();
      const sent = await desk.send(ticket, signal);
      const [held] = await copiesOf(ticket);
      expect(sent).toEqual({
        state: 'confirmed',
        external_id: `${held.id}`,
        url: expect.stringMatching(`/${held.id}$`),
      });
      for (const text of [ticket.subject, ticket.link, ...ticket.lines])
        expect(JSON.stringify(held)).toContain(text);
      await expectSettled(ticket);
    });

    test('keeps two shops with the same order number apart', async () => {
      const ours = aTicket();
      const theirs = { ...ours, shop: 'other', key: aTicket().key };
      await desk.send(ours, signal);
      if (desk.lookUp) expect(await desk.lookUp(theirs, signal)).toBeNull();
      await desk.send(theirs, signal);
      await expectSettled(ours);
      await expectSettled(theirs);
    });

    test('sends the same bytes again, in whatever order the fields were stored', async () => {
      const ticket = aTicket();
      proxy.inject({ kind: 'answer', status: 503 }, { times: 2 });
      await desk.send(ticket, signal);
      await deskOf(target).send(Object.fromEntries(Object.entries(ticket).reverse()), signal);
      const [first, second] = proxy.requests.filter(isCreate);
      expect(second.body).toBe(first.body);
    });

    test('takes a subject and a body that are far too long, and keeps the id and the link', async () => {
      const ticket = aTicket({ subject: '迟\n'.repeat(400), lines: Array(3000).fill('很长的一行 & more') });
      expect(await desk.send(ticket, signal)).toMatchObject({ state: 'confirmed' });
      const held = JSON.stringify(await copiesOf(ticket));
      expect(held).toContain(ticket.ticket_id);
      expect(held).toContain(ticket.link);
    });

    test('a dropped reply is unknown, and settles to one ticket', async () => {
      const ticket = aTicket();
      proxy.inject({ kind: 'drop_reply' });
      expect(await desk.send(ticket, signal)).toMatchObject({ state: 'unknown' });
      await expectSettled(ticket);
    });

    test('a request that lands after its timeout is unknown, and settles to one ticket', async () => {
      const ticket = aTicket();
      const release = new AbortController();
      proxy.inject({ kind: 'hold_request', until: once(release.signal, 'abort') });
      const sent = await deskOf(target, { timeout: '1s' }).send(ticket, signal);
      expect(sent).toMatchObject({
        state: 'unknown',
        reason: { code: 'no_reply' },
      });
      expect(await copiesOf(ticket)).toEqual([]);
      release.abort();
      await expectSettled(ticket);
    });

    test('a send that is called off is unknown once it has left, and not made before that', async () => {
      const ticket = aTicket();
      const stop = new AbortController();
      proxy.inject({ kind: 'delay_reply', until: never });
      proxy.onMade(() => stop.abort());
      expect(await desk.send(ticket, stop.signal)).toMatchObject({ state: 'unknown' });
      expect(await desk.send(ticket, stop.signal)).toMatchObject({ state: 'refused' });
      await expectSettled(ticket);
    });

    const notMade = (code, extra = {}) => ({ state: 'refused', error: { code, extra } });
    test.each([
      [{ status: 429, retry_after: '7' }, notMade('RATE_LIMITED', { retry_after_ms: 7000 })],
      [{ status: 429, retry_after: '1798000000' }, notMade('RATE_LIMITED', { retry_after_ms: 3_600_000 })],
      [{ status: 403 }, notMade('BAD_CREDENTIALS')],
      [{ status: 422 }, notMade('UPSTREAM_REFUSED')],
      [{ status: 301 }, notMade('UPSTREAM_REFUSED')],
      [
        { status: 503, retry_after: '2' },
        { state: 'unknown', retry_after_ms: 2000 },
      ],
      [{ status: 500 }, { state: 'unknown' }],
      [{ status: 303 }, { state: 'unknown' }],
      [{ status: 409 }, { state: 'unknown' }],
      [{ status: 200, body: '<html>Back soon</html>' }, { state: 'unknown' }],
      [{ status: 201, body: '{"id":' }, { state: 'unknown' }],
    ])('reads the answer %j as %j', async (answer, expected) => {
      proxy.inject({ kind: 'answer', ...answer });
      expect(await desk.send(aTicket(), signal)).toMatchObject(expected);
    });

    test('reads Retry-After as a date', async () => {
      proxy.inject({
        kind: 'answer',
        status: 429,
        retry_after: new Date(Date.now() + 3_600_000).toUTCString(),
      });
      const { error } = await desk.send(aTicket(), signal);
      expect(error.extra.retry_after_ms / 3_600_000).toBeCloseTo(1, 1);
    });

    test('a refused connection made nothing', async () => {
      const gone = await listen(() => {});
      await gone.close();
      expect(await deskOf(target, { url: gone.url }).send(aTicket(), signal)).toMatchObject(
        notMade('UNAVAILABLE'),
      );
    });

    test.each([
      ['wrong', WRONG_SECRET],
      ['garbled', `${WRONG_SECRET}\n密`],
    ])('%s credentials make nothing, and are not quoted', async (_, value) => {
      const ticket = aTicket();
      const sent = await deskOf(target, {}, () => value).send(ticket, signal);
      expect(sent).toMatchObject(notMade('BAD_CREDENTIALS'));
      expect(sent.error.message).not.toContain(WRONG_SECRET);
      expect(await copiesOf(ticket)).toEqual([]);
    });

    test('a missing secret makes nothing', async () => {
      const unset = deskOf(target, {}, (name) => {
        throw new ShipwatchError('BAD_SETTINGS', `Set ${name}.`);
      });
      expect(await unset.send(aTicket(), signal)).toMatchObject(notMade('BAD_SETTINGS'));
    });

    test('its check creates nothing, says what it left untried, and fails on bad credentials', async () => {
      expect(await desk.check()).toContain('not tried');
      await expect(deskOf(target, {}, () => 'not a secret!').check()).rejects.toMatchObject({
        code: 'BAD_CREDENTIALS',
      });
      expect(proxy.requests.filter(isCreate)).toEqual([]);
    });

    if (!desk.lookUp) return;

    test.each([
      { kind: 'answer', status: 503 },
      { kind: 'answer', status: 404 },
      { kind: 'answer', status: 200, body: '{}' },
      { kind: 'drop_reply' },
    ])('a look-up that meets %j throws, and does not say that there is none', async (fault) => {
      proxy.inject(fault, { match: isRead });
      await expect(desk.lookUp(aTicket(), signal)).rejects.toBeInstanceOf(ShipwatchError);
    });

    test('a look-up with wrong credentials throws', async () => {
      const lookUp = deskOf(target, {}, () => WRONG_SECRET).lookUp(aTicket(), signal);
      await expect(lookUp).rejects.toMatchObject({ code: 'BAD_CREDENTIALS' });
    });

    test("order text cannot pass for another ticket's marker", async () => {
      const other = aTicket();
      const marker = `[shipwatch:${other.key}]`;
      expect(await desk.send(aTicket({ subject: marker, lines: [marker] }), signal)).toMatchObject({
        state: 'confirmed',
      });
      expect(await desk.lookUp(other, signal)).toBeNull();
    });
  });
}
