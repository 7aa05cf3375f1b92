import { unzipSync, zipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { FILE_FAULTS } from '../../src/domain/imports/file-faults.js';
import { VALUE_FAULTS } from '../../src/domain/imports/value-faults.js';
import { type Shipwatch, startShipwatch, suiteLifetime } from '../support/harness.js';

const lifetime = suiteLifetime();
let shipwatch: Shipwatch;

beforeAll(async () => {
  shipwatch = await startShipwatch(lifetime);
});

const OWN = 'order_id,status,paid_at';
const DAY = '2026-09-01 09:00';
const MAGENTO = `ID,Purchase Date,Status\n1,${DAY},Processing\n2,2026-10-09 02:00,Processing`;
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
  'an empty status': [`${OWN}\n1,,${DAY}\n2,shipped,${DAY}`, { '--status =paid': '=paid' }],
  'two columns of one name': [
    `${OWN},status\n1,paid,${DAY},Ohio\n2,shipped,${DAY},Utah`,
    { "--map 'status=status (1)'": 'status=status (1)' },
  ],
  'payment and shipping the wrong way round': [
    `order_id,paid_at,shipped_at\n1,,${DAY}\n2,2026-09-03 09:00,${DAY}`,
    { '--map paid_at=shipped_at': 'paid_at=shipped_at', '--map shipped_at=paid_at': 'shipped_at=paid_at' },
  ],
  'payment and order the wrong way round': [
    `${OWN},created_at\n1,paid,${DAY},2026-09-05 09:00\n2,paid,${DAY},2026-10-09 23:00`,
    { '--map paid_at=created_at': 'paid_at=created_at', '--map created_at=paid_at': 'created_at=paid_at' },
  ],
  'a shop that is paid after it ships': [
    `${OWN},shipped_at\n1,paid,${DAY},\n2,shipped,2026-09-20 09:00,${DAY}`,
    { '--trust-dates': true },
  ],
  "Magento's times in UTC": [MAGENTO, { '--file-tz UTC': 'UTC' }],
  'a quote that never closes': [
    `${OWN},item\n2,unpaid,,"Deep pan\n1,paid,${DAY},Pan\n`,
    { '--unquoted': true },
  ],
  'a quote that closes two rows down': [
    `${OWN},item\n2,unpaid,,"Deep pan\n1,paid,${DAY},Pan 12"\n`,
    { '--unquoted': true },
  ],
};

async function lateIn(shop) {
  const { items } = await shop.agent('listOverdue', { as_of: '2026-10-10T00:00:00Z' });
  return items.map(({ order_id }) => order_id);
}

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
    expect(await lateIn(shop)).toEqual(['1']);
  },
);

const SOUND = `${OWN},note\n1,paid,${DAY},\n2,shipped,${DAY},\n`;
const spoilt = (from: string, to: string) => SOUND.replace(from, to);
const replacing = (from: string, to: string) => (file: string) => file.replace(from, to);

/** Each case: a file, the words of its refusal that say what to do to it, and the doing of that. */
const MENDS = {
  'no order number': [spoilt('\n1,', '\n,'), 'Fill it in', replacing('\n,', '\n1,')],
  'a separator in a value': [spoilt(',\n2', ',a, b\n2'), 'Put quotes round', replacing('a, b', '"a, b"')],
  'no date': [spoilt(DAY, 'Tuesday'), 'Write it like 2026-09-10 09:14:22', replacing('Tuesday', DAY)],
  'half-converted dates': [
    `${OWN}\n1,paid,2026-11-09\n2,shipped,09/14/2026`,
    'write every date like 2026-09-10',
    (file: string) => file.replace('2026-11-09', '2026-09-11').replace('09/14/2026', '2026-09-14'),
  ],
  'two rows of one order that disagree': [
    `${SOUND}2,paid,${DAY},\n`,
    'Make the two agree',
    replacing('2,paid', '2,shipped'),
  ],
  'the same, far apart': [
    `${SOUND}1,unpaid,${DAY},\n`,
    'Make the rows of each order agree',
    replacing('unpaid', 'paid'),
  ],
  'an archive of several files': [
    zipSync({ 'orders.csv': Buffer.from(SOUND), 'about.txt': Buffer.from('An export') }),
    'unpack it',
    (file: Uint8Array) => unzipSync(file)['orders.csv'],
  ],
};

test.each(Object.entries(MENDS))(
  '%s: mending the file as the refusal says ends in the right list',
  async (_name, [file, advice, mend]) => {
    const shop = await shipwatch.addShop();
    await expect(shipwatch.upload(shop.id, file)).rejects.toThrow(advice);
    await shipwatch.upload(shop.id, mend(file));
    expect(await lateIn(shop)).toEqual(['1']);
  },
);

test('no advice says to remove a row, which may be a late order', () => {
  const wordings = Object.values({ ...FILE_FAULTS, ...VALUE_FAULTS }).map(String);
  expect(
    wordings.filter((text) =>
      /(remove|delete|drop|keep) (the|that|this) (\w+ )?(row|line)|删除该行/i.test(text),
    ),
  ).toEqual([]);
});

test("the zone of Magento's times is asked for once", async () => {
  const shop = await shipwatch.addShop();
  await shipwatch.upload(shop.id, MAGENTO, { file_tz: 'UTC' });
  await shipwatch.upload(shop.id, MAGENTO.replace('\n2,', '\n3,'));
  expect(await lateIn(shop)).toEqual(['1']);
});
