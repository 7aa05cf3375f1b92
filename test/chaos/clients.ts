import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '../../src/client/client.js';
import { ShipwatchError } from '../../src/domain/common/errors.js';
import type { Entry } from './check.js';
import { SHOPS } from './desks.js';
import type { System } from './systems.js';

/** Long, because a client that leaves early on a starved machine makes its investigation look stuck. */
export const PATIENCE_MS = 600_000;

/** Whatever names a shop in an answer: a workflow id, a SKU or an approver. */
const SHOP_MARK = new RegExp(`(?<=inv-|chase-|sku-|approver-)(${SHOPS.join('|')})`, 'g');

/** Makes the shops and their tokens. Gives callers that retry when an error says so, and that log every call. */
export async function openClients({ url, adminToken }: System, connect = createClient) {
  const log: Entry[] = [];
  const retries: string[] = [];
  const clientOf = (token: string) => connect(() => ({ url: url(), token }));
  const admin = clientOf(adminToken);
  const clients = new Map();
  for (const shop of SHOPS) {
    await admin('addShop', { id: shop, time_zone: 'UTC' });
    for (const role of ['agent', 'approver', 'admin'] as const) {
      const { token } = await admin('createToken', { shop, role, name: `${role}-${shop}` });
      clients.set(`${role} ${shop}`, clientOf(token));
    }
  }

  /** Gives the answer, or undefined after a refusal. */
  async function call(shop: string, name: string, input: object, csv?: string) {
    const role =
      {
        decide: 'approver',
        decideChase: 'approver',
        markMessageSent: 'approver',
        recordAnswer: 'approver',
        setFulfiller: 'admin',
        snoozeOrder: 'approver',
        settleTicket: 'approver',
        importFile: 'admin',
        undoImport: 'admin',
      }[name] ?? 'agent';
    const sent = { shop, name, input, sent_at: Date.now() };
    for (;;) {
      try {
        const file = csv && { stream: Readable.from([Buffer.from(csv)]) };
        const answer = await clients.get(`${role} ${shop}`)(name, input, { file });
        const { workflow_id, status, decision, tickets } = answer;
        const shops_named = [...new Set(JSON.stringify(answer).match(SHOP_MARK))];
        log.push({ ...sent, answer: { workflow_id, status, decision, tickets, shops_named } });
        return answer;
      } catch (error) {
        // By name, since an earlier release's client has a class of its own.
        if (error.name !== ShipwatchError.name) throw error;
        if (!error.retryable || Date.now() > sent.sent_at + PATIENCE_MS) {
          log.push({ ...sent, error: { code: error.code, detail: error.message } });
          return undefined;
        }
        retries.push(error.code);
        await sleep(500);
      }
    }
  }

  return { call, log, retries };
}

export type Call = Awaited<ReturnType<typeof openClients>>['call'];
