// Temporal hands a frozen worker's steps to another worker. The first one still runs them when it wakes.
import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { endRound } from '../../src/activities/proposals/rounds.js';
import { queueTickets } from '../../src/activities/tickets/open.js';
import { emptyBatch } from '../../src/domain/imports/records.js';
import { connectDatabase } from '../../src/runtime/connections.js';
import { within } from '../../src/runtime/lifetime.js';
import { Settings } from '../../src/settings/settings.js';
import type { Db } from '../../src/store/db.js';
import { mergeBatch } from '../../src/store/imports/merge.js';
import { claimProposal, findProposal } from '../../src/store/proposals/proposals.js';
import { insertShop } from '../../src/store/shops/shops.js';
import { ticketOutcomes } from '../../src/store/tickets/tickets.js';
import { databaseVariables, suiteLifetime } from '../support/harness.js';

describe('a step that runs late', () => {
  const lifetime = suiteLifetime();
  const desk = { kind: 'webhook', url: 'http://127.0.0.1:1/', secret_env: 'DESK_SECRET' };
  const settings = Settings.parse({ verify_tickets: false, shops: { A: { desk } } });
  let db: Db;

  beforeAll(async () => {
    ({ db } = await connectDatabase(
      { connectionString: (await databaseVariables()).DATABASE_URL },
      lifetime,
    ));
    await insertShop(db, { id: 'A', time_zone: 'UTC' });
  });

  /** An investigation of one order, whose first round ended with no ticket. */
  async function blocked() {
    const id = randomUUID();
    const key = { shop_id: 'A', request_id: id, workflow_id: id };
    const orders = [
      { order_id: id, status: 'paid', paid_at: 0, partly_shipped: false, refund_requested: false },
    ];
    await db
      .transaction()
      .execute((tx) =>
        mergeBatch({ tx, shopId: 'A', exportedAt: new Date(), dated: true }, { ...emptyBatch(), orders }),
      );
    const decision = JSON.stringify({ decision: 'approve', approver: 'ops', item_ids: [id] });
    const row = { request_hash: '', auto_resume: false, criteria: '{}', status: 'approved', item_ids: [id] };
    await claimProposal(db, { ...key, ...row, decision }, 'test');
    await queueTickets({ db, settings }, key, { lastRound: 0, now: Date.now() });
    expect(await endRound({ db, settings }, key, Date.now())).toMatchObject({ status: 'blocked' });
    return key;
  }

  test.each([1, 2, 3, 4])(
    'does not end a round that is resumed after its statement %i',
    async (statement) => {
      const key = await blocked();
      let seen = 0;
      let resumed: Promise<unknown>;
      const interrupted = db.withPlugin({
        transformQuery: ({ node }) => node,
        async transformResult({ result }) {
          if (++seen === statement) {
            resumed = queueTickets({ db, settings }, key, { lastRound: 1, now: Date.now() });
            // It may rightly have to wait for the late step's lock.
            await within(500, resumed);
          }
          return result;
        },
      });
      await endRound({ db: interrupted, settings }, key, Date.now());
      await (resumed ?? queueTickets({ db, settings }, key, { lastRound: 1, now: Date.now() }));
      expect(await findProposal(db, key)).toMatchObject({ status: 'ticketing', rounds: 2 });
    },
  );

  test('does not begin a round that no workflow would see through', async () => {
    const key = await blocked();
    expect(await queueTickets({ db, settings }, key, { lastRound: 0, now: Date.now() })).toMatchObject({
      status: 'blocked',
      round: 1,
    });
    expect(await findProposal(db, key)).toMatchObject({ status: 'blocked', rounds: 1 });
    expect(await ticketOutcomes(db, await findProposal(db, key))).toMatchObject([{ outcome: 'failed' }]);
  });

  test('goes on with the round that its twin has just begun', async () => {
    const key = await blocked();
    const resume = () => queueTickets({ db, settings }, key, { lastRound: 1, now: Date.now() });
    const begun = { status: 'ticketing', round: 2, give_up_at: expect.any(Number) };
    expect(await Promise.all([resume(), resume()])).toMatchObject([begun, begun]);
  });
});
