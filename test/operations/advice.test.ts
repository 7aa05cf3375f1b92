import { beforeAll, expect, test } from 'vitest';
import { type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

const OWN = 'order_id,status,paid_at';
const DAY = '2026-09-01 09:00';
const REPEATED = ['map', 'status', 'fulfillment', 'mark'];

/**
 * Each case: a file, and then for each refusal in turn, the flags that it advises with what the reader fills in.
 * In every file, order 1 is late and order 2 is not.
 */
const CASES = {
  'unknown headers, then unknown words': [
    `Nr;Stand;paid_at\n1;offen;${DAY}\n2;versandt;${DAY}`,
    { '--map order_id=COLUMN': 'order_id=Nr', '--map status=COLUMN': 'status=Stand' },
    { '--status WORD=STATUS': ['offen=paid', 'versandt=shipped'] },
  ],
  'a status that ends in a date': [
    `${OWN}\n1,paid,${DAY}\n2,Received: a return can be asked for at any time that suits until 2026-09-30,${DAY}`,
    { '--status WORD=STATUS': 'Received*=shipped' },
  ],
  'an unknown fulfilment word that is a payment word too': [
    `Name,Financial Status,Fulfillment Status,Paid at\n1,paid,,${DAY}\n2,paid,voided,${DAY}`,
    { '--fulfillment WORD=STATUS': 'voided=cancelled' },
  ],
  'only dates tell the status': [
    `Nr,Bezahlt,Versandt\n1,${DAY},\n2,${DAY},${DAY}`,
    {
      '--map order_id=COLUMN': 'order_id=Nr',
      "--status '*=by_dates'": '*=by_dates',
      '--map paid_at=COLUMN': 'paid_at=Bezahlt',
      '--map shipped_at=COLUMN': 'shipped_at=Versandt',
    },
  ],
  'orders that would load as items': [
    `Order ID,SKU,Paid on,Shipped on\n1,S,${DAY},\n2,S,${DAY},${DAY}`,
    {
      "--status '*=by_dates'": '*=by_dates',
      '--map paid_at=COLUMN': 'paid_at=Paid on',
      '--map shipped_at=COLUMN': 'shipped_at=Shipped on',
    },
  ],
  'two platforms fit': [
    `订单号,订单状态,付款确认时间,支付时间\n1,等待出库,${DAY},\n2,完成,${DAY},`,
    { '--preset jd': 'jd' },
  ],
  'an ambiguous day': [`${OWN}\n1,paid,01/09/2026\n2,paid,01/12/2026`, { '--date-order dmy': 'dmy' }],
  "another zone's name": [
    `${OWN}\n1,paid,${DAY} PDT\n2,paid,2026-10-08 23:00 PDT`,
    { '--file-tz America/Los_Angeles': 'America/Los_Angeles' },
  ],
  'an ambiguous amount': [`${OWN},amount\n1,paid,${DAY},1.234\n2,unpaid,,5`, { '--decimal ,': ',' }],
  'another encoding': [
    Buffer.from(`${OWN},note\n1,paid,${DAY},café\n2,unpaid,,thé\n`, 'latin1'),
    { '--encoding': 'windows-1252' },
  ],
  'UTF-16 with no byte-order mark': [
    Buffer.from(`${OWN}\n1,paid,${DAY}\n2,unpaid,\n`, 'utf16le'),
    { '--encoding utf-16le': 'utf-16le' },
  ],
  'a quote that never closes': [
    `${OWN},item\n2,unpaid,,"Deep pan\n1,paid,${DAY},Pan\n`,
    { '--unquoted': true },
  ],
  'a quote that closes two rows down': [
    `${OWN},item\n2,unpaid,,"Deep pan\n1,paid,${DAY},Pan 12"\n`,
    { '--unquoted': true },
  ],
};

test.each(Object.entries(CASES))(
  "%s: the refusal's advice ends in the right list",
  async (_name, [file, ...steps]) => {
    const shop = await shipwatch.addShop();
    const input = {};
    for (const step of steps) {
      const refusal = await shipwatch.upload(shop.id, file, input).catch((error) => error);
      for (const [advice, value] of Object.entries(step)) {
        expect(refusal.message).toContain(advice);
        const field = advice.split(' ')[0].slice(2).replace('-', '_');
        input[field] = REPEATED.includes(field) ? [input[field] ?? [], value].flat() : value;
      }
    }
    await shipwatch.upload(shop.id, file, input);
    const { items } = await shop.agent('listOverdue', { as_of: '2026-10-10T00:00:00Z' });
    expect(items.map(({ order_id }) => order_id)).toEqual(['1']);
  },
);
