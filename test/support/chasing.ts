import { randomUUID } from 'node:crypto';
import { DAY_MS } from '../../src/domain/common/time.js';
import { passDays } from './aging.js';
import type { Shipwatch } from './harness.js';
import { daysAgo } from './times.js';

interface Line {
  id: string;
  at?: string;
  status?: string;
  sku?: string;
  name?: string;
  /** How many days ago. */
  paid?: number;
  ship_by?: number;
}

export function linesFile(lines: Line[]) {
  // Two lines of one order must give the same time, to the millisecond.
  const now = Date.now();
  const rows = lines.map(({ id, at = '', status = 'paid', sku = `sku-${id}`, name = '', paid = 5 }) =>
    [
      id,
      status,
      new Date(now - paid * DAY_MS).toISOString(),
      sku,
      1,
      `"${name.replaceAll('"', '""')}"`,
      `"${at.replaceAll('"', '""')}"`,
    ].join(),
  );
  return ['order_id,status,paid_at,sku,quantity,name,fulfiller', ...rows].join('\n');
}

/** A shop of the given id, since mail and notices are set by id before it exists. */
export async function chasingShop(shipwatch: Shipwatch, id: string, lines: Line[], rules = {}) {
  const shop = await shipwatch.addShop({ id, ...rules });
  const statuses = (wanted: Record<string, string>) =>
    shipwatch.upload(id, ['order_id,status', ...Object.entries(wanted).map((row) => row.join())].join('\n'));
  await shipwatch.upload(id, linesFile(lines), { map: ['name=name'] });
  if (lines.some(({ ship_by }) => ship_by)) {
    const items = lines.map(({ id, at, sku = `sku-${id}`, ship_by }) =>
      [id, sku, at, daysAgo(ship_by)].join(),
    );
    await shipwatch.upload(id, ['order_id,sku,fulfiller,ship_by', ...items].join('\n'), { kind: 'items' });
  }
  const propose = (request = {}) => shop.agent('startChase', { request_id: randomUUID(), ...request });
  return {
    ...shop,
    statuses,
    propose,
    address: (name: string, more = {}) =>
      shipwatch.admin('setFulfiller', {
        shop: id,
        name,
        email: `${name.replace(/\W/g, '').toLowerCase()}@example.com`,
        ...more,
      }),
    chase: async (request = {}) =>
      shop.approver('decideChase', {
        workflow_id: (await propose(request)).workflow_id,
        decision: 'approve',
      }),
    async ticketAll() {
      const { workflow_id } = await shop.agent('startInvestigation', {
        request_id: randomUUID(),
        auto_resume: true,
      });
      return shop.approver('decide', { workflow_id, decision: 'approve' });
    },
    ticket: (order_id: string) => shop.agent('getTicket', { order_id }),
    passDays: (days: number) => passDays(shipwatch.environment.DATABASE_URL, id, days),
  };
}

export const outcomesBy = ({ messages }) =>
  Object.fromEntries(messages.map(({ fulfiller, outcome }) => [fulfiller, outcome]));
export const ordersBy = ({ messages }) =>
  Object.fromEntries(messages.map(({ fulfiller, order_ids }) => [fulfiller, order_ids.toSorted()]));
