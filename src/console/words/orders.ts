import { plural } from '../../domain/common/text.js';
import type { Exemption } from '../../domain/imports/records.js';
import type { LeftOutReason } from '../../domain/orders/criteria.js';
import type { Standing } from '../../domain/orders/standing.js';
import type { Phrase, Phrases } from '../../domain/words/phrases.js';

export const overdue = {
  title: ['Overdue orders', '超时订单'],
  count: (count: number) => [count === 1 ? 'order is overdue' : 'orders are overdue', '个订单已超时'],
  orders: (count: number) => [plural(count, 'order'), `${count} 个订单`],
  inLoadedData: ['in the data that could be judged', '仅限能够判断的数据'],
  show: ['Show', '筛选'],
  clear: ['Clear', '清除'],
  any: ['Any', '不限'],
  ticketed: { true: ['Has one', '已有'], false: ['Has none', '没有'] },
  sort: {
    paid_at: ['Longest wait', '等待最久'],
    newest: ['Shortest wait', '等待最短'],
    priority: ['Priority', '优先级'],
    amount: ['Largest amount', '金额最大'],
  },
  noMatch: ['No overdue order matches these choices.', '没有符合这些条件的超时订单。'],
  others: ['Matching orders that are not overdue', '符合条件但未超时的订单'],
  chart: ['Days since payment', '付款后的天数'],
  onThisPage: ['Shared findings on this page', '本页的共同发现'],
  late: (days: number, hours: number) => [
    `${[days && `${days} d`, hours && `${hours} h`].filter(Boolean).join(' ') || 'under 1 h'} late`,
    `超时 ${[days && `${days} 天`, hours && `${hours} 小时`].filter(Boolean).join(' ') || '不足 1 小时'}`,
  ],
  paid: (at: string) => [`Paid ${at}`, `${at} 付款`],
  placed: (at: string) => [`Placed ${at}`, `${at} 下单`],
  opened: (at: string) => [`Could ship from ${at}`, `${at} 起可发货`],
  unconfirmed: ['Unconfirmed', '未确认'],
  details: ['Evidence and advice', '证据与建议'],
  lists: ['Lists of orders', '订单列表'],
  dueSoon: ['Due within 24 hours', '24 小时内到期'],
  noneDueSoon: ['No loaded order falls due within 24 hours.', '已导入的订单中，没有 24 小时内到期的。'],
  methods: ['When do orders with these payment methods ship?', '这些付款方式的订单何时发货？'],
  method: ['Payment method', '付款方式'],
  ships: ['They ship', '发货时机'],
  before_payment: ['Before they are paid', '先发货后付款'],
  after_payment: ['After they are paid', '先付款后发货'],
  noneLeftOut: ['No order is left out for this reason.', '没有因此被排除的订单。'],
  leftOut: ['Orders left out', '被排除的订单'],
  leftOutLead: [
    'Open orders that would be late but raise no alarm, and those that cannot be judged.',
    '本应算超时但不提醒的订单，以及无法判断的订单。',
  ],
  typeMore: ['More orders match. Type more of the number.', '还有更多订单以此开头，请输入更完整的订单号。'],
  why: ['Why it is left out', '排除原因'],
} satisfies Phrases;

export const leftOut = {
  snoozed: ['Snoozed', '已暂缓'],
  exempt: ['Exempt', '无需提醒'],
  no_payment_time: ['Not judged', '无法判断'],
  authorized: ['Only authorized', '仅预授权'],
  cod: ['Cash on delivery', '货到付款'],
  deposit: ['Partly paid', '部分付款'],
  other_method: ['Unknown payment method', '付款方式未知'],
  out_of_sight: ['Too old to see', '过旧不可见'],
} satisfies Record<LeftOutReason, Phrase>;

export const standing = {
  overdue: ['Overdue', '已超时'],
  not_due: ['Not due yet', '尚未到期'],
  snoozed: ['Snoozed', '已暂缓'],
  exempt: ['Raises no alarm', '无需提醒'],
  no_payment_time: ['Not judged: no payment time', '无法判断：没有付款时间'],
  absent: ['Probably shipped', '很可能已发货'],
  withdrawn: ['Its import was taken back', '导入已撤销'],
  unpaid: ['Unpaid', '未付款'],
  shipped: ['Shipped', '已发货'],
  cancelled: ['Cancelled', '已取消'],
} satisfies Record<Standing | 'withdrawn', Phrase>;

export const exemption = {
  preorder: ['Pre-order', '预售'],
  pickup: ['Pick-up', '自提'],
  no_shipping: ['Needs no shipping', '无需发货'],
  archived: ['Archived', '已归档'],
  out_of_sight: ['Too old for the shop to show', '超出店铺可查询的时间范围'],
} satisfies Record<Exemption, Phrase>;

export const order = {
  absent: [
    'It was missing from the last complete export, so it has probably shipped.',
    '最近一次完整导出中没有该订单，很可能已经发货。',
  ],
  findings: ['Findings', '调查发现'],
  facts: ['Details', '订单信息'],
  standing: ['Standing', '状况'],
  amount: ['Amount', '金额'],
  lines: ['Items and stock', '商品与库存'],
  item: ['Item', '商品'],
  toShip: ['Still to ship', '待发数量'],
  nothingToShip: ['none', '无'],
  available: ['Available', '可用库存'],
  netOfOrders: ['after paid orders', '已扣除已付款订单'],
  noData: ['no data', '无数据'],
  none: ['None on record.', '没有记录。'],
  story: ['Its story', '订单经过'],
  ahead: ['still ahead', '尚未到'],
  asked: ['Its fulfiller was asked', '已询问发货方'],
  told: ['The customer was told', '已告知顾客'],
  reported: ['Listed in a report', '列入报告'],
  times: {
    created_at: ['Placed', '下单'],
    paid_at: ['Paid', '付款'],
    due_at: ['Due', '到期'],
    ship_by: ['Ship by', '最晚发货'],
    shipped_at: ['Shipped', '发货'],
    deliver_by: ['Delivery promised', '承诺送达'],
    delivered_at: ['Delivered', '送达'],
  },
  event: { warehouse_hold: ['Put on hold', '仓库暂停'], hold_released: ['Hold released', '解除暂停'] },
} satisfies Phrases;

export const snooze = {
  title: ['Snooze', '暂缓提醒'],
  lead: ['Raise no alarm for this order until the day that you choose.', '在指定日期之前，不再提醒该订单。'],
  snoozed: (day: string) => [`Snoozed until ${day}.`, `已暂缓至 ${day}。`],
  ends: ['Snooze ends', '暂缓结束'],
  wake: ['End the snooze', '恢复提醒'],
} satisfies Phrases;

export const today = {
  mine: ['My open tickets', '我负责的工单'],
  raised: ['Raised again: ticketed, and still late', '再次提醒：已建工单但仍超时'],

  figures: {
    overdue: ['overdue', '已超时'],
    unticketed: ['with no ticket', '没有工单'],
    dueSoon: ['due within 24 h', '24 小时内到期'],
  },
  upload: ['Upload an export', '上传导出文件'],
} satisfies Phrases;
