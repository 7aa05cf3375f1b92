import type { Language } from '../common/text.js';
import { plural } from '../common/text.js';
import type { Figure } from '../results/figures.js';
import type { WhyTell } from '../worklist/customers.js';
import type { Because, NextAction } from '../worklist/worklist.js';
import { CHASE_WORDS } from './chases.js';
import type { Phrase } from './phrases.js';
import { inEachLanguage } from './phrases.js';

const action = {
  chase: ['Chase', '催单'],
  wait: ['Wait', '等待'],
  tell_customer: ['Tell the customer', '告知顾客'],
  cancel_or_refund: ['Cancel or refund', '取消或退款'],
} satisfies Record<NextAction, Phrase>;

const because = {
  promise_at_risk: ['Very likely to miss its delivery promise', '很可能错过送达承诺'],
  promise_passed: ['Its delivery promise has passed', '已过送达承诺'],
  unshipped_30_days: ['Unshipped 30 days after payment', '付款 30 天后仍未发货'],
  told_and_unshipped: [
    'The customer was told, and it has waited over 30 days',
    '已告知顾客，且已等待超过 30 天',
  ],
} satisfies Record<WhyTell | 'told_and_unshipped', Phrase>;

const figure = {
  due: ['Fell due', '到期订单'],
  late: ['Late orders', '超时订单'],
  late_or_cancelled: ['Went late', '发生超时'],
  late_shipped: ['Of those, shipped', '其中已发货'],
  late_cancelled: ['Of those, cancelled', '其中已取消'],
  late_absent: ['Of those, no longer listed as open', '其中已不在未发货列表中'],
  late_waiting: ['Of those, still waiting', '其中仍在等待'],
  unshipped: ['Fall due, and have not shipped', '即将到期且未发货'],
  tickets_shipped: [
    'Ticketed orders that shipped, or are no longer listed',
    '已发货或已不在列表中的有工单订单',
  ],
  delivered: ['Delivered', '已送达'],
  delivered_in_time: ['Delivered in time', '按时送达'],
  asked: ['Times that an order was asked about', '询问订单的次数'],
  answers: ['Answers, order by order', '答复次数（按订单计）'],
  promises: ['Promises that fell due', '到期的发货承诺'],
  promises_kept: ['Promises kept', '已兑现的承诺'],
  closed: ['Tickets closed', '已关闭的工单'],
  shipments: ['Shipments', '发货数'],
} satisfies Record<Figure, Phrase>;

export const WORKLIST_WORDS = inEachLanguage({
  action,
  because,
  figure,
  rule: [
    'Cancel or refund where a fulfiller cannot ship, the last round of chasing has failed, or the customer has been told and it is still unshipped after 30 days. Else tell the customer, if the delivery promise has passed or very likely will, or 30 days have gone by. Else wait, while every late fulfiller’s word stands or it has time to answer. Else chase.',
    '发货方无法发货、最后一轮催单仍无结果，或已告知顾客且 30 天后仍未发货的，取消或退款。否则，若送达承诺已过或很可能错过，或已满 30 天，则告知顾客。否则，若每个超时的发货方都有仍然有效的答复或仍在答复期内，则等待。其余的催单。',
  ],
  noDeliveries: [
    'The shop’s data records no deliveries, so orders that have shipped are not judged.',
    '店铺数据中没有送达记录，因此不判断已发货的订单。',
  ],
  rateNote: [
    'Of the paid, uncancelled orders that fell due by the shop’s rule, the share that shipped late or have not shipped. A marketplace’s own figure may differ.',
    '按店铺规则到期的已付款且未取消订单中，迟发或尚未发货的比例。电商平台自己的数字可能不同。',
  ],
  untimed: (count: number) => [
    `Left out, since the data does not say whether they shipped in time: ${plural(count, 'order')}.`,
    `${count} 个订单因数据未说明是否按时发货而未计入。`,
  ],
  resultsNote: [
    'These are counts. They do not show that chasing, or anything else, caused a change.',
    '这些只是计数，不能说明变化是由催单或其他因素造成的。',
  ],
  hoursToShip: ['Median hours from ticket to shipment', '从建工单到发货的中位小时数'],
  weekly: (shop: string, from: string, to: string) => [
    `Results of shop ${shop}, ${from} to ${to}`,
    `店铺 ${shop} 的结果：${from} 至 ${to}`,
  ],
  beside: (label: string, now: string, before: string) => [
    `${label}: ${now} (before: ${before})`,
    `${label}：${now}（上期：${before}）`,
  ],
});

export function becauseText(code: Because, language: Language): string {
  return { ...CHASE_WORDS[language].state, ...WORKLIST_WORDS[language].because }[code];
}
