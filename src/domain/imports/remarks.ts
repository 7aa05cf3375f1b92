// What there is to say about an import that went through. Each wording is English, then Chinese, and then any
// advice for someone who has flags to give. A page leaves that out.

import { z } from 'zod';
import { keysOf, type Language, plural } from '../common/text.js';

interface Facts {
  count: number;
  /** How many there were in all. */
  of: number;
  name: string;
  shop: string;
}

const counted =
  (english: string, chinese: string, ...advice: string[]) =>
  ({ count }: Facts): string[] => [`${english}: ${count}.`, `${chinese}：${count}。`, ...advice];

const lacks =
  (kind: string, columns: string, english: string, chinese: string) =>
  ({ shop }: Facts): string[] => [
    english,
    chinese,
    `Add a file with ${columns}: shipwatch import FILE --shop ${shop} --kind ${kind}`,
  ];

const IF_NEWER = 'If the file is newer, say so with --exported-at.';

const REMARKS = {
  // Rows and values
  title: counted('Rows above the header, left out', '表头上方的行，未读取'),
  totals: counted('Rows of totals, skipped', '合计行，已跳过'),
  descriptions: counted('Rows that repeat or describe the header, skipped', '重复或说明表头的行，已跳过'),
  footer: counted('Rows with only a few words, such as a footer, skipped', '页脚等只有几个字的行，已跳过'),
  later_line: counted(
    'Rows with no order number, read as lines of the order above',
    '没有订单号、按上一订单的商品行读取的行',
  ),
  paid_when_blank: counted(
    'Paid orders with no payment time, which count from when they were placed',
    '没有付款时间、从下单时起算的已付款订单',
  ),
  marked_skip: counted('Rows that the mapping marks as no order, skipped', '按映射不属于订单的行，已跳过'),
  repeat: counted('Rows that repeat the order above them, skipped', '与上一行订单重复的行，已跳过'),
  no_sku: counted(
    'Lines to ship that have no SKU, and so cannot be matched to stock',
    '没有 SKU、无法对应库存的待发商品行',
  ),
  no_quantity: counted('Lines with an empty quantity, counted as 1', '数量为空、按 1 计的商品行'),
  untracked: counted(
    'Rows with no stock count, skipped, as untracked stock is no evidence',
    '没有库存数量的行，已跳过',
  ),
  no_payment_time: counted('Paid orders with no payment time, kept without one', '没有付款时间的已付款订单'),
  future_payment: counted(
    'Orders paid in the future, which cannot be late (check the time zone, and the order of day and month)',
    '付款时间在未来、不会算作超时的订单（请检查时区和日月顺序）',
  ),
  mixed_amounts: counted(
    'Orders whose rows give different amounts, kept without an amount',
    '各行金额不一致、未保存金额的订单',
  ),
  unknown_refund: counted(
    'Rows with an unknown refund status, read as no refund',
    '退款状态无法识别、按未退款处理的行',
  ),
  refund_on_item: counted(
    'Lines with a requested refund, which shows only in an export with order status and payment time',
    '有退款申请的商品行（需导入含订单状态和付款时间的文件才会显示）',
  ),
  bad_history: counted(
    'Values of shipped_at, deliver_by, delivered_at, cancelled_at or fulfiller that could not be read, left out',
    '无法读取、未保存的发货时间、承诺送达时间、送达时间、取消时间或发货方',
  ),
  bad_parcel: counted(
    'Carriers or tracking numbers that could not be read, such as 9.4E+21, left out',
    '无法读取（如 9.4E+21）、未保存的承运商或运单号',
  ),
  bad_amount: counted(
    'Amounts or currencies that could not be read for certain, left out',
    '无法确定、未保存的金额或币种',
    'To read 1.234 or 1,234, give --decimal.',
  ),
  date_only: counted(
    'Dates with no time, read as the start of the day (its end for a deadline)',
    '只有日期的时间，按当天开始计（期限按当天结束计）',
  ),
  repeated_time: counted(
    'Times in an hour that came twice as the clocks went back, read as the later one',
    '因时钟回拨而出现两次的时间，按较晚的一次计',
  ),
  skipped_time: counted(
    'Times in an hour that the clocks skipped, moved forward by that gap',
    '因时钟拨快而不存在的时间，已顺延',
  ),

  // The file as a whole
  no_rows: () => ['The file has no data rows.', '文件没有数据行。'],
  one_sheet: ({ count, name }: Facts) => [
    `Of ${count} sheets, only "${name}" was read.`,
    `共有 ${count} 个工作表，只读取了“${name}”。`,
  ],
  other_sheet: ({ name }: Facts) => [
    `The sheet "${name}" holds something else, and was not read.`,
    `工作表“${name}”是其他内容，未读取。`,
  ],
  dates_apart: ({ count, name }: Facts) => [
    `Check ${plural(count, 'date')}, spelt unlike the others and over a year away from them, such as ${name}.`,
    `请检查 ${count} 个写法与其他日期不同、且相差一年以上的日期，例如 ${name}。`,
  ],
  shipped_before_paid: ({ count, name }: Facts) => [
    `Check the times of ${plural(count, 'order')} that shipped before being paid: ${name}.`,
    `请检查 ${count} 个发货早于付款的订单：${name}。`,
  ],
  paid_before_ordered: ({ count, name }: Facts) => [
    `Check the times of ${plural(count, 'order')} paid long before being placed: ${name}.`,
    `请检查 ${count} 个付款远早于下单的订单：${name}。`,
  ],
  no_cancelled_at: () => [
    'There is no "Cancelled at" column, so a cancelled order that still says paid counts as paid.',
    '没有取消时间列，因此已取消但仍显示已付款的订单会按已付款处理。',
  ],
  no_paid_at: () => [
    'No column was read as the payment time.',
    '没有任何一列被读作付款时间。',
    'If there is one, name it with --map paid_at=COLUMN.',
  ],
  paid_when_ordered: ({ name }: Facts) => [
    `This export has no payment time, so a paid order counts from the order's time, in "${name}".`,
    `此导出文件没有付款时间，因此已付款订单从下单时间（“${name}”列）起算。`,
  ],
  by_dates: () => [
    'There is no status column, so the dates tell what is paid and shipped. They cannot tell what is cancelled.',
    '没有状态列，因此按日期判断是否已付款、已发货；已取消的订单无法据此识别。',
  ],
  no_quantity_column: () => [
    'No column was read as the quantity, so each row counts as 1.',
    '没有任何一列被读作数量，因此每行按 1 计。',
    'Name one with --map quantity=COLUMN.',
  ],
  open_orders_only: () => [
    'This export drops an order when it ships, and never says so. Unless it is imported as holding every open order, shipped ones stay overdue.',
    '订单发货后只会从此导出文件中消失。如果不按“包含全部未发货订单”导入，已发货的订单会一直显示为超时。',
    'If it does hold them all, leave out --no-complete.',
  ],

  // What it did to the store
  no_fresher: () => [
    'The file holds nothing new, so the data is no fresher than it was.',
    '文件没有新内容，因此数据的时效不变。',
    'If it is a new export, say when it was made with --exported-at.',
  ],
  dated_by_event: () => [
    'Nothing in the file is recent, so it counts as exported at the time of its newest event.',
    '文件中没有近期的记录，因此以其中最晚的事件时间作为导出时间。',
    IF_NEWER,
  ],
  outdated: ({ count }: Facts) => [
    `Left ${plural(count, 'record')} as stored, because a later state is stored.`,
    `${count} 条记录已有更新的状态，保持不变。`,
    IF_NEWER,
  ],
  older_export: ({ count }: Facts) => [
    `Left ${plural(count, 'record')} as stored, because the file seems to be an older export. So it makes the data no fresher, and does not count as complete.`,
    `此文件似乎是较早的导出，${count} 条记录保持不变。数据的时效不变，也不按“包含全部未发货订单”处理。`,
    IF_NEWER,
  ],
  set_aside: ({ count }: Facts) => [
    `Set aside ${plural(count, 'paid order')} that the newest file of all open orders does not name, until a later file does.`,
    `${count} 个已付款订单不在最新的全部未发货订单文件中，已搁置，直到再次出现。`,
  ],
  many_set_aside: ({ count, of, shop }: Facts) => [
    `Warning: this sets aside ${count} of ${plural(of, 'open order')}, which is unusual. Check that the file holds them all.`,
    `注意：${of} 个未发货订单中有 ${count} 个被搁置，比例异常。请确认文件包含全部未发货订单。`,
    `To take it back: shipwatch import --undo --shop ${shop}`,
  ],
  many_resolved: ({ count, of, shop }: Facts) => [
    `Warning: this resolves ${count} of ${plural(of, 'open ticket')}, which is unusual. Check that those orders have shipped.`,
    `注意：${of} 个未结工单中有 ${count} 个被标为已解决，比例异常。请确认这些订单已发货。`,
    `To take it back: shipwatch import --undo --shop ${shop}`,
  ],
  repeated_contact: counted('Rows skipped, as they repeat a fulfiller', '重复的发货方，已跳过的行数'),
  new_fulfillers: ({ count }: Facts) => [
    `No order so far names ${plural(count, 'fulfiller')} of this file. An address is used only if the orders spell the name alike.`,
    `文件中有 ${count} 个发货方尚未出现在任何订单中。只有名称与订单中的写法一致，邮箱才会被使用。`,
  ],
  unknown_orders: ({ count }: Facts) => [
    `No stored order matches ${plural(count, 'order id')} in this file. The rows are kept, but show nowhere until one does. Check that both files spell ids alike, a leading # included.`,
    `文件中有 ${count} 个订单号找不到对应的订单。这些行已保存，但在订单导入前不会显示。请确认两个文件的订单号写法一致（包括开头的 #）。`,
  ],
  not_judged: ({ count, shop }: Facts) => [
    `${plural(count, 'paid order')} cannot be judged without a payment time.`,
    `${count} 个已付款订单没有付款时间，无法判断。`,
    `To count from the order's time: shipwatch shop set ${shop} --use-order-time`,
  ],

  // What is still not loaded
  no_items: lacks(
    'items',
    'order_id, sku, quantity',
    'No items are loaded, so stock cannot be matched to orders.',
    '尚未导入商品明细，库存无法对应到订单。',
  ),
  no_stock: lacks(
    'stock',
    'sku, available',
    'No stock is loaded, so a shortage would not show.',
    '尚未导入库存，缺货不会显示。',
  ),
  no_events: lacks(
    'events',
    'order_id, type, at',
    'No events are loaded, so a hold would not show.',
    '尚未导入履约事件，仓库暂停不会显示。',
  ),
};

export type RemarkCode = keyof typeof REMARKS;

export const Remark = z.object({
  code: z.enum(keysOf(REMARKS)),
  count: z.int().optional(),
  of: z.int().optional(),
  name: z.string().optional(),
});
export type Remark = z.infer<typeof Remark>;

function wordingsOf({ code, count = 0, of = 0, name = '' }: Remark, shop = ''): string[] {
  const wording: (facts: Facts) => string[] = REMARKS[code];
  return wording({ count, of, name, shop });
}

/** For a person at a page. */
export const sayRemark = (remark: Remark, language: Language): string =>
  wordingsOf(remark)[language === 'en' ? 0 : 1] ?? '';

/** For the command line and the API. */
export function remarkWithFlags(remark: Remark, shop: string): string {
  const [english, , advice] = wordingsOf(remark, shop);
  return [english, advice].filter(Boolean).join(' ');
}
