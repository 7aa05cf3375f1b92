import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { sql } from 'kysely';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { tidyUp } from '../../src/activities/tidy-up.js';
import { emptyBatch } from '../../src/domain/imports/records.js';
import { claimRequest, finishRequest } from '../../src/notebook/store/requests.js';
import { listOverdue } from '../../src/operations/orders/overdue.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { requireOwnNamespace } from '../../src/runtime/temporal/own-namespace.js';
import { Settings } from '../../src/settings/settings.js';
import { audit } from '../../src/store/audit.js';
import type { Changes } from '../../src/store/changes.js';
import { type Db, migrate, ping } from '../../src/store/db.js';
import { mergeBatch } from '../../src/store/imports/merge.js';
import { changesOf, findOrder, loadEvidence } from '../../src/store/orders/orders.js';
import { countOverdue, selectOverdue } from '../../src/store/orders/overdue.js';
import { findScreenshot, insertScreenshot } from '../../src/store/page-checks/looks.js';
import { holderOfToken, insertToken } from '../../src/store/people/tokens.js';
import { holdBack, markSending, takeLease } from '../../src/store/proposals/outbox.js';
import { queueApproved, settleConfirmed } from '../../src/store/proposals/outcomes.js';
import { claimProposal, findProposal, move } from '../../src/store/proposals/proposals.js';
import { getShop, insertShop } from '../../src/store/shops/shops.js';
import { pageOfTickets } from '../../src/store/tickets/list.js';
import { insertTickets, ticketItem, ticketOutcomes } from '../../src/store/tickets/tickets.js';
import { CLOCK_CHANGES, HOUR } from '../support/clock-changes.js';
import { databaseVariables, suiteLifetime, testLifetime } from '../support/harness.js';

const order = (order_id, more = {}) => ({
  order_id,
  status: 'paid',
  paid_at: 0,
  partly_shipped: false,
  refund_requested: false,
  ...more,
});

const vacuum = (db: Db) => sql`vacuum (analyze)`.execute(db);

describe('the store', () => {
  const lifetime = suiteLifetime();
  let db: Db;
  let changes: Changes;

  beforeAll(async () => {
    const config = { connectionString: (await databaseVariables()).DATABASE_URL };
    ({ db, changes } = await connectDatabase(config, lifetime));
  });

  const load = (shop, rows, { at = new Date(), dated = true } = {}) =>
    db
      .transaction()
      .execute((tx) =>
        mergeBatch({ tx, shopId: shop.id, exportedAt: at, dated }, { ...emptyBatch(), ...rows }),
      );

  async function shopWith(orders, time_zone = 'UTC') {
    const shop = await insertShop(db, { id: randomUUID(), time_zone });
    await load(shop, { orders }, { at: new Date('2026-01-02') });
    return shop;
  }

  async function investigationOf(shop, order_ids, approved = order_ids) {
    const key = { shop_id: shop.id, workflow_id: randomUUID() };
    const decision = JSON.stringify({ decision: 'approve', approver: 'ops', item_ids: approved });
    const row = {
      request_id: key.workflow_id,
      request_hash: '',
      auto_resume: false,
      criteria: '{}',
      status: 'approved',
    };
    await claimProposal(db, { ...key, ...row, item_ids: order_ids, decision }, 'test');
    return key;
  }

  const beginTicketing = async (db, key) =>
    (await move(db, key, { from: ['approved'], to: 'ticketing' })).status;
  const outcomesOf = async (db, key) => ticketOutcomes(db, await findProposal(db, key));

  async function ticket(key, orderIds, within = db) {
    const changes = await changesOf(within, await getShop(within, key.shop_id), orderIds, new Date());
    await insertTickets(within, key.shop_id, await queueApproved(within, key, changes, true));
    await settleConfirmed(within, key);
    return (await outcomesOf(within, key)).map(({ outcome }) => outcome);
  }

  async function intentOf() {
    const shop = await shopWith([order('1')]);
    const key = await investigationOf(shop, ['1']);
    await beginTicketing(db, key);
    await queueApproved(db, key, new Map());
    return { key, intent: ticketItem({ shop_id: shop.id, order_id: '1' }) };
  }

  const sendOf = ({ workflow_id }) => ({ workflow_id, channel: 'webhook', body: { approver: 'ops' } });

  const ticketsOf = async (shop) =>
    (
      await pageOfTickets(
        db,
        await getShop(db, shop.id),
        { raiseAfterMs: null, rounds: 3 },
        { limit: 100, offset: 0 },
      )
    ).rows;

  test('migrating again applies nothing', async () => {
    expect(await migrate(db)).toEqual([]);
  });

  test('the overdue query agrees with the plain rule, across zones and clock changes', async () => {
    for (const [zone, change] of CLOCK_CHANGES) {
      const times = Array.from({ length: 120 }, (_, index) => Date.parse(change) + ((index - 60) * HOUR) / 2);
      const orders = times.map((paid_at, index) =>
        order(`${1000 + index}`, { paid_at, status: index % 7 ? 'paid' : 'shipped' }),
      );
      const shop = await shopWith(orders, zone);
      const localDay = (time) => new Date(time).toLocaleDateString('sv', { timeZone: zone });
      const property = fc.asyncProperty(
        fc.constantFrom(...times),
        fc.constantFrom(...times),
        fc.constantFrom(0, 1),
        async (some, edge, extra) => {
          const [day, asOf] = [localDay(some), edge + 24 * HOUR + extra];
          const expected = orders.filter(
            ({ status, paid_at }) =>
              status === 'paid' && localDay(paid_at) === day && asOf - paid_at > 24 * HOUR,
          );
          const period = { paid_from: day, paid_to: day, as_of: new Date(asOf) };
          expect((await selectOverdue(db, shop, period, {})).map(({ order_id }) => order_id)).toEqual(
            expected.map(({ order_id }) => order_id),
          );
          expect((await countOverdue(db, shop, period)).total).toBe(expected.length);
        },
      );
      await fc.assert(property, { seed: 7, numRuns: 12 });
    }
  });

  test('a step that is retried after its commit still reports created, and another investigation existing', async () => {
    const shop = await shopWith([order('1'), order('2'), order('3', { status: 'cancelled' })]);
    const [first, second] = [
      await investigationOf(shop, ['1', '2', '3'], ['1', '3']),
      await investigationOf(shop, ['1', '2']),
    ];
    await beginTicketing(db, first);
    await ticket(first, ['1', '2', '3']);
    expect(await ticket(first, ['1', '2', '3'])).toEqual(['created', 'skipped_changed']);
    await beginTicketing(db, second);
    expect(await ticket(second, ['1', '2'])).toEqual(['existing', 'created']);
  });

  test('nothing is written unless the status is ticketing, and a cancel keeps it from becoming so', async () => {
    const shop = await shopWith([order('1')]);
    const key = await investigationOf(shop, ['1']);
    expect(await ticket(key, ['1'])).toEqual([]);
    await move(db, key, { from: ['approved'], to: 'cancelled' });
    expect(await beginTicketing(db, key)).toBe('cancelled');
    expect([await ticket(key, ['1']), await ticketsOf(shop)]).toEqual([[], []]);
  });

  test("ticketing reads its own orders and tickets, and not the shop's, whatever the statistics say", async () => {
    await vacuum(db);
    const ids = Array.from({ length: 2000 }, (_, index) => `${index}`);
    const shop = await shopWith(ids.map((id) => order(id)));
    const few = ids.slice(0, 10);
    const [earlier, key] = [await investigationOf(shop, ids.slice(5)), await investigationOf(shop, few)];
    await Promise.all([beginTicketing(db, earlier), beginTicketing(db, key)]);
    await ticket(earlier, []);

    const rowsRead = await db.transaction().execute(async (tx) => {
      const readSoFar = async () => {
        const { rows } = await sql`select sum(seq_tup_read + idx_tup_fetch)::int as count
            from pg_stat_xact_user_tables where relname in ('orders', 'tickets', 'outbox')`.execute(tx);
        return rows[0].count;
      };
      const before = await readSoFar();
      expect(await ticket(key, few, tx)).toHaveLength(10);
      return (await readSoFar()) - before;
    });
    expect(rowsRead).toBeGreaterThan(0);
    expect(rowsRead).toBeLessThan(100);
  });

  test('a change of status wakes those who watch that row, and nobody else', async () => {
    const shop = await shopWith([]);
    const keys = [await investigationOf(shop, []), await investigationOf(shop, [])];
    const woken = [];
    for (const { workflow_id } of keys)
      onTestFinished(changes.watch(workflow_id, () => woken.push(workflow_id)));
    await beginTicketing(db, keys[1]);
    await expect.poll(() => woken).toEqual([keys[1].workflow_id]);
  });

  test('watching goes on after the server has dropped its connections', async () => {
    const key = await investigationOf(await shopWith([]), []);
    const wake = vi.fn();
    onTestFinished(changes.watch(key.workflow_id, wake));
    await ping(db);
    await sql`select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database()
        order by pid = pg_backend_pid()`
      .execute(db)
      .catch(() => {});
    await vi.waitFor(async () => {
      await move(db, key, { from: ['approved'], to: 'approved' });
      expect(wake).toHaveBeenCalled();
    }, 30_000);
  });

  test('no copy of a source stays once it has been added, and a question stays to be asked again', async () => {
    const jobs = [
      { kind: 'add', notebook_id: 'n', source: { kind: 'text', text: 'private' } },
      { kind: 'ask', notebook_id: 'n', question: 'why' },
    ];
    for (const job of jobs) await finishRequest(db, await claimRequest(db, job.kind, null, job), {});
    expect(await db.selectFrom('notebook_requests').select('job').orderBy('id').execute()).toEqual([
      { job: null },
      { job: jobs[1] },
    ]);
  });

  test('one sender holds a lease, and once it lapses the old holder can no longer send', async () => {
    const { key, intent } = await intentOf();
    const lapsed = await takeLease(db, intent, 0);
    const leases = await Promise.all(Array.from({ length: 5 }, () => takeLease(db, intent, 60_000)));
    expect(leases.filter(Boolean)).toHaveLength(1);
    expect([
      await markSending(db, lapsed, 1000, sendOf(key), true),
      await markSending(db, leases.find(Boolean), 1000, sendOf(key), true),
    ]).toEqual([false, true]);
    expect(await ticketsOf({ id: intent.shop_id })).toEqual([]);
  });

  test('a sender that outlives its investigation sends no new ticket', async () => {
    const { key, intent } = await intentOf();
    const lease = await takeLease(db, intent, 60_000);
    await move(db, key, { from: ['ticketing'], to: 'cancelled' });
    expect([await markSending(db, lease, 1000, sendOf(key), true), await outcomesOf(db, key)]).toEqual([
      false,
      [],
    ]);
  });

  test('a short Retry-After does not end a longer one', async () => {
    const { intent } = await intentOf();
    await holdBack(db, intent, 60_000);
    await holdBack(db, intent, 0);
    expect(await takeLease(db, intent, 1000)).toBeUndefined();
  });

  test('a page leads on to the next, even if orders ship while it is being read', async () => {
    const shop = await shopWith(['1', '2', '3'].map((id) => order(id)));
    // The count sees the shop as it is once the first two have shipped, and the page as it was before.
    const countsLater = {
      transformQuery: ({ node }) => node,
      transformResult: async ({ result }) => ({
        ...result,
        rows: result.rows.map((row) => ('alarms' in row ? { ...row, late: 1, alarms: 1 } : row)),
      }),
    };
    const call = { db: db.withPlugin(countsLater), caller: { shop_id: shop.id } };
    expect(await listOverdue(call, { limit: 2 })).toMatchObject({
      items: { length: 2 },
      next_offset: 2,
      next_cursor: expect.any(String),
    });
  });

  test('a ticket is resolved once its order ships', async () => {
    const shop = await shopWith([order('1'), order('2')]);
    const key = await investigationOf(shop, ['1', '2']);
    await beginTicketing(db, key);
    await ticket(key, []);
    await load(shop, { orders: [order('2', { status: 'shipped' })] });
    expect((await ticketsOf(shop)).map(({ resolved_at }) => resolved_at !== null)).toEqual([false, true]);
  });

  test.each([
    ['an undated file does not turn shipped back to paid', 'shipped', 'paid', { dated: false }, 'shipped'],
    ['nor does an older one', 'shipped', 'paid', { at: new Date('2026-01-01') }, 'shipped'],
    ['a file that is known to be newer does', 'shipped', 'paid', { at: new Date('2026-01-03') }, 'paid'],
    ['an undated file does not hide a paid order as unpaid', 'paid', 'unpaid', { dated: false }, 'paid'],
    [
      'even an older file may say that an order has shipped',
      'paid',
      'shipped',
      { at: new Date('2026-01-01') },
      'shipped',
    ],
  ])('%s', async (_name, stored, status, file, expected) => {
    const shop = await shopWith([order('1', { status: stored })]);
    const counts = await load(shop, { orders: [order('1', { status })] }, file);
    expect((await findOrder(db, shop.id, '1')).status).toBe(expected);
    expect(counts).toMatchObject(
      expected === status ? { updated: 1, outdated: 0 } : { updated: 0, outdated: 1 },
    );
  });

  test("a file's lines for one SKU are summed, and replace the order's lines", async () => {
    const shop = await shopWith([order('1')]);
    const lines = (...skus) => ({ lines: skus.map((sku) => ({ order_id: '1', sku, quantity: 2 })) });
    await load(shop, lines('old', 'X'));
    await load(shop, lines('X', 'X'));
    expect((await loadEvidence(db, shop, ['1']))('1').lines).toMatchObject([
      { sku: 'X', quantity: 4, available: null },
    ]);
  });

  test('the audit log takes no update, delete or truncate', async () => {
    await audit(db, { actor: 'test', action: 'tried' });
    for (const statement of [
      "update audit_log set actor = 'x'",
      'delete from audit_log',
      'truncate audit_log',
    ]) {
      await expect(sql.raw(statement).execute(db)).rejects.toThrow('append-only');
    }
  });

  test('a token is stored only as its hash', async () => {
    const { token } = await insertToken(db, { shop_id: null, role: 'admin', name: 'ops' }, 'test');
    const stored = [
      await db.selectFrom('tokens').selectAll().execute(),
      await db.selectFrom('audit_log').selectAll().execute(),
    ];
    expect(JSON.stringify(stored)).not.toContain(token);
    expect(await holderOfToken(db, token)).toMatchObject({ name: 'ops' });
  });

  test('another namespace is refused, even of the same name, until it is adopted by its id', async () => {
    const [first, second] = ['one', 'two'].map((id) => ({ name: 'default', id }));
    await requireOwnNamespace(db, first);
    for (const adopt of [undefined, 'one', 'true']) {
      await expect(requireOwnNamespace(db, second, adopt)).rejects.toThrow(/SHIPWATCH_ADOPT_NAMESPACE=two/);
    }
    await requireOwnNamespace(db, second, 'two');
    await requireOwnNamespace(db, second);
    await expect(requireOwnNamespace(db, first, 'two')).rejects.toMatchObject({ code: 'BAD_SETTINGS' });
  });

  test('old screenshots and abandoned staging tables are removed, and fresh ones kept', async () => {
    const shop = await shopWith([]);
    const ids = [
      await insertScreenshot(db, shop.id, Buffer.from('old')),
      await insertScreenshot(db, shop.id, Buffer.from('new')),
    ];
    await db
      .updateTable('screenshots')
      .set({ created_at: new Date(Date.now() - 31 * 24 * HOUR) })
      .where('id', '=', ids[0])
      .execute();
    const tables = [`i${Date.now() - 25 * HOUR}_a_orders`, `i${Date.now()}_a_orders`];
    for (const table of tables) await sql`create table ${sql.id('staging', table)} ()`.execute(db);
    await tidyUp({ db, settings: Settings.parse({}) });
    expect(await Promise.all(ids.map((id) => findScreenshot(db, shop.id, id)))).toEqual([
      undefined,
      Buffer.from('new'),
    ]);
    expect(
      (await sql`select tablename from pg_tables where schemaname = 'staging'`.execute(db)).rows,
    ).toEqual([{ tablename: tables[1] }]);
  });
});

test('a first import does not read its own rows again for each order', async () => {
  const { db } = await connectDatabase(
    { connectionString: (await databaseVariables()).DATABASE_URL },
    testLifetime(),
  );
  const shop = await insertShop(db, { id: 'first', time_zone: 'UTC' });
  await vacuum(db);
  const orders = Array.from({ length: 3000 }, (_, index) => order(`${index}`));
  const { rows } = await db.transaction().execute(async (tx) => {
    await mergeBatch(
      { tx, shopId: shop.id, exportedAt: new Date(), dated: true },
      { ...emptyBatch(), orders },
    );
    return sql`select pg_stat_get_xact_blocks_fetched('orders'::regclass)::int as pages`.execute(tx);
  });
  expect(rows[0].pages).toBeGreaterThan(0);
  expect(rows[0].pages).toBeLessThan(5 * orders.length);
});
