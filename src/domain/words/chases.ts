import type { Answer, InquiryState } from '../chases/answer.js';
import type { MessageOutcome } from '../chases/chase.js';
import type { Language } from '../common/text.js';
import { plural } from '../common/text.js';
import { shortTime } from '../common/time.js';
import type { Status } from '../proposals/status.js';
import type { RaisedFor } from '../tickets/ticket.js';
import { WORDS } from './index.js';
import type { Phrase, Phrases } from './phrases.js';
import { inEachLanguage } from './phrases.js';

const message = {
  subject: (shop: string, count: number) => [
    `${shop}: ${plural(count, 'order')} to ship`,
    `${shop}：${count} 个订单待发货`,
  ],
  hello: ['Hello,', '您好：'],
  helloTo: (name: string) => [`Hello ${name},`, `${name}，您好：`],
  lead: (count: number, zone: string) => [
    `Our records show no shipment yet for ${count === 1 ? 'this order' : 'these orders'}. Times are in ${zone}.`,
    `根据我们的记录，以下 ${count} 个订单尚未发货。时间均为 ${zone} 时区。`,
  ],
  order: (id: string, due: string) => [`Order ${id}, to ship by ${due}`, `订单 ${id}，发货期限 ${due}`],
  question: [
    'Please tell us the day that each will ship, its tracking number if it has shipped, or why it cannot ship.',
    '请告知每个订单的发货日期；如已发货，请提供运单号；如无法发货，请说明原因。',
  ],
  byLink: ['You can answer here, with no account:', '可通过以下链接直接答复，无需注册：'],
  linkGoesHere: ['[a link for this fulfiller alone]', '[该发货方的专属链接]'],
  byReply: ['Just reply to this message.', '直接回复本消息即可。'],
} satisfies Phrases;

function inShort({ answer, day, tracking, reason }: Answer): Phrase {
  const [english, chinese] = {
    ships_on: [`ships on ${day}`, `将于 ${day} 发货`],
    shipped: [
      `has shipped${tracking ? `, tracking “${tracking}”` : ''}`,
      `已发货${tracking ? `，运单号“${tracking}”` : ''}`,
    ],
    cannot_ship: ['cannot ship', '无法发货'],
  }[answer];
  return [`${english}${reason ? ` (“${reason}”)` : ''}`, `${chinese}${reason ? `（“${reason}”）` : ''}`];
}

function said(answer: Answer): Phrase {
  const [english, chinese] = inShort(answer);
  const { fulfiller, via, by } = answer;
  const at = shortTime(answer.at);
  return [
    `Said by ${fulfiller}, ${at}${via === 'team' ? `, as ${by} recorded` : ''}: ${english}.`,
    `${fulfiller} 于 ${at} 表示${via === 'team' ? `（由 ${by} 记录）` : ''}：${chinese}。`,
  ];
}

const state = {
  cannot_ship: ['Says it cannot ship', '表示无法发货'],
  promise_broken: ['The promised day has passed', '已过承诺的发货日'],
  not_in_data: ['Said to have shipped, and the data does not show it', '称已发货，但数据中没有'],
  no_answer: ['No answer in time', '未按时答复'],
  not_asked: ['Not asked yet', '尚未询问'],
  cannot_tell: [
    'Cannot tell yet: the order data is older than the promise',
    '暂无法判断：订单数据早于承诺时间',
  ],
  asked: ['Asked, and has time to answer', '已询问，等待答复'],
  said_shipped: ['Says it has shipped', '称已发货'],
  promised: ['Has promised a day', '已承诺发货日'],
  still_late: ['Still late', '仍然超时'],
  late_again: ['Late again', '再次超时'],
  out_of_rounds: ['Chasing has not worked: cancel or refund', '多次催单无果：请取消或退款'],
} satisfies Record<InquiryState | RaisedFor, Phrase>;

const outcome = {
  sent: ['sent', '已发送'],
  to_copy: ['to copy and send by hand', '待复制后手动发送'],
  not_approved: ['not approved', '未批准'],
  skipped_changed: ['skipped', '已跳过'],
  unknown: ['unknown: it may or may not have arrived', '未知：可能已送达，也可能没有'],
  failed: ['failed', '发送失败'],
} satisfies Record<MessageOutcome, Phrase>;

/** Where a chase's status reads otherwise than an investigation's. */
const status = {
  investigating: ['Being written', '正在起草'],
  ticketing: ['Sending', '正在发送'],
  no_action: ['Nothing to ask', '无需催单'],
} satisfies Partial<Record<Status, Phrase>>;

const notice = {
  title: (shop: string) => [`Messages to the fulfillers of shop ${shop}`, `店铺 ${shop} 的催单消息`],
  approval_wanted: (shop: string, count: number) => [
    `Approval wanted: ${plural(count, 'message')} to the fulfillers of shop ${shop}`,
    `待审批：店铺 ${shop} 的 ${count} 条催单消息`,
  ],
  reminder: (shop: string, count: number) => [
    `Reminder: still no decision on ${plural(count, 'message')} in shop ${shop}`,
    `提醒：店铺 ${shop} 的 ${count} 条催单消息仍未审批`,
  ],
  unfinished: (shop: string, status: string) => [
    `Reminder: approved work in shop ${shop} is not finished (${status})`,
    `提醒：店铺 ${shop} 已批准的事项尚未完成（${status}）`,
  ],
  expires: (at: string, zone: string) => [
    `Unless someone resumes it, it expires at ${shortTime(at)} (${zone}).`,
    `如无人继续处理，将于 ${shortTime(at)}（${zone}）过期。`,
  ],
} satisfies Phrases;

export const CHASE_WORDS = inEachLanguage({
  message,
  inShort,
  said,
  state,
  outcome,
  status,
  notice,
  ownWarehouse: ['Own warehouse', '自有仓库'],
});

export function chaseStatusText(code: Status, language: Language): string {
  return { ...WORDS[language].status, ...CHASE_WORDS[language].status }[code];
}
