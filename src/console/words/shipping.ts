import { plural } from '../../domain/common/text.js';
import type { Phrases } from '../../domain/words/phrases.js';
export const chase = {
  title: ['Messages to fulfillers', '催单消息'],
  history: ['All chases', '全部催单'],
  messages: (count: number) => [plural(count, 'message'), `${count} 条消息`],
  tick: (name: string) => [`Send the message to ${name}`, `向 ${name} 发送消息`],
  approve: ['Approve and send', '批准并发送'],
  start: ['Chase now', '立即催单'],
  to: (address: string) => [`By mail, to ${address}`, `通过邮件发往 ${address}`],
  byHand: ['To copy into a chat, as no mail can go there', '无法通过邮件发送，需复制到聊天工具'],
  read: ['Read it', '查看全文'],
  open: ['Open the chase', '查看该催单'],
  sent: (count: number) => [`${plural(count, 'message')} sent.`, `已发送 ${count} 条消息。`],
  forHand: ['Messages for you to send', '需要你发送的消息'],
  forHandLead: [
    'Paste each into a chat with its fulfiller. One in doubt may have arrived by mail already, so ask before you repeat it.',
    '请将每条消息粘贴到与发货方的聊天中。待核实的消息可能已通过邮件送达，重发前请先询问。',
  ],
  haveSent: ['I have sent it', '我已发送'],
  arrived: ['It arrived, or I have sent it', '已送达，或我已发送'],
  revoke: ['Revoke its link', '撤销其链接'],
  revokeWarning: ['The fulfiller can no longer answer through it.', '发货方将无法再通过该链接答复。'],
  revokeConfirm: ['Yes, revoke it', '确认撤销'],
  cancel: ['Cancel the chase', '取消催单'],
  cancelWarning: ['Nothing more of it is sent. This cannot be undone.', '其余消息将不再发送，且无法恢复。'],
  none: ['No message has been sent.', '尚未发送任何消息。'],
  notAsked: ['Late orders that it does not ask about', '未询问的超时订单'],
  whyNot: {
    waiting: ['their word stands, or they have time to answer', '答复仍有效或仍在答复期内'],
    asked_today: ['asked today', '今天已询问'],
    proposed: ['in another chase', '已在其他催单中'],
    given_up: ['past chasing', '已不再催单'],
    deferred: ['left for the next chase', '留待下次催单'],
  },
  meaning: {
    awaiting_approval: [
      'Nothing is sent until a person approves. Lines that ship meanwhile drop out.',
      '批准之前不会发送任何消息。其间已发货的商品会自动去掉。',
    ],
    blocked: [
      'Some messages are not confirmed. One in doubt is never sent again by itself.',
      '部分消息未能确认送达。待核实的消息不会自动重发。',
    ],
    no_action: ['No late line needs asking about now.', '目前没有需要询问的超时商品。'],
    failed: ['That says nothing about the orders.', '这不能说明订单的任何情况。'],
  },
} satisfies Phrases;

export const answers = {
  title: ['What the fulfiller says', '发货方的答复'],
  lead: [
    'What someone said. The order has not shipped until the shop’s data shows it.',
    '以下只是对方的说法。店铺数据显示发货之前，订单都不算已发货。',
  ],
  record: ['Record an answer', '记录答复'],
  lastWord: ['Last word', '最新答复'],
  until: (at: string) => [`until ${at}`, `至 ${at}`],
  untilEndOf: (day: string) => [`until the end of ${day}`, `至 ${day} 当天结束`],
  rounds: (count: number) => [`asked ${count === 1 ? 'once' : `${count} times`}`, `已询问 ${count} 次`],
  kind: {
    ships_on: ['Ships on', '将于某日发货'],
    shipped: ['Has shipped', '已发货'],
    cannot_ship: ['Cannot ship', '无法发货'],
  },
  page: {
    title: (shop: string) => [`Orders to ship for ${shop}`, `${shop} 的待发货订单`],
    all: (count: number) => [
      count === 1 ? 'Your answer' : `Your answer for all ${count} orders`,
      count === 1 ? '您的答复' : `对全部 ${count} 个订单的答复`,
    ],
    one: ['A different answer for this order', '单独答复此订单'],
    asAbove: ['The same as for all', '与全部订单相同'],
    today: ['Ships today', '今天发货'],
    tomorrow: ['Ships tomorrow', '明天发货'],
    otherDay: ['Ships on another day', '其他日期发货'],
    send: ['Send the answer', '提交答复'],
    thanks: [
      'Thank you. The shop has your answer, and you can change it here.',
      '谢谢，店铺已收到您的答复。您可以在此修改。',
    ],
    due: (at: string) => [`To ship by ${at}`, `发货期限 ${at}`],
    over: ['This order needs no answer any more.', '此订单已无需答复。'],
    youSaid: ['You said:', '您的答复：'],
    zone: (zone: string) => [`Times are in ${zone}.`, `时间均为 ${zone} 时区。`],
    failed: ['That did not work', '未能完成'],
  },
} satisfies Phrases;

export const worklist = {
  title: ['Worklist', '待办清单'],
  all: ['All', '全部'],
  next: ['Next', '下一步'],
  because: ['Because', '原因'],
  lateness: ['Late by', '超时'],
  none: ['Nothing in the loaded data needs doing.', '已导入的数据中没有需要处理的订单。'],
  rule: ['How the next action is chosen', '下一步如何确定'],
} satisfies Phrases;

export const customers = {
  title: ['Customers to tell', '需告知的顾客'],
  lead: [
    'Send each draft from your shop, then mark it here. shipwatch holds no addresses, and sends nothing to customers.',
    '请通过店铺发送草稿，然后在此标记。shipwatch 不保存顾客地址，也不会向顾客发送任何内容。',
  ],
  tabs: { untold: ['To tell', '待告知'], told: ['Told', '已告知'] },
  tick: (id: string) => [`Choose order ${id}`, `选择订单 ${id}`],
  mark: ['Mark the ticked as told', '将勾选的标记为已告知'],
  markPage: ['Mark this whole page as told', '将本页全部标记为已告知'],
  unmark: ['Mark the ticked as not told', '将勾选的标记为未告知'],
  toldBy: (name: string, at: string) => [`Told by ${name}, ${at}`, `${name} 已于 ${at} 告知`],
  none: ['The loaded data shows no such customer.', '已导入的数据中没有这样的顾客。'],
} satisfies Phrases;

export const results = {
  rate: ['Late-shipment rate', '迟发率'],
  window: (days: number) => [`Last ${days} days`, `最近 ${days} 天`],
  of: ['of', '/'],
  limit: (limit: string) => [`The shop’s limit is ${limit}.`, `店铺上限为 ${limit}。`],
  over: ['Over the limit', '超出上限'],
  under: ['Within the limit', '未超上限'],
  nextDay: ['Unshipped, and due within 24 hours:', '未发货且 24 小时内到期：'],
  ifMissed: (rate: string) => [
    `Tomorrow it is ${rate}, if the orders due by then are late`,
    `若明天此时之前到期的订单均未按时发货，届时为 ${rate}`,
  ],
  period: ['A period’s results', '时段结果'],
  figure: ['Figure', '指标'],
  lateByDay: ['Orders that went late, by day', '每天发生超时的订单'],
  causes: ['Causes on closed tickets', '已关闭工单的原因'],
  noCauses: ['No ticket was closed in either period.', '两个时段内都没有关闭工单。'],
  when: ['When', '时间'],
  noOrders: ['No order counts here.', '没有符合的订单。'],
  weekly: ['Each Monday, send last week’s results as a notice', '每周一以通知形式发送上周结果'],
} satisfies Phrases;

export const fulfillers = {
  lead: ['Each column sorts with the worst first.', '点击列名排序，表现最差的排在最前。'],
  views: {
    overdue: ['Most overdue', '当前超时最多'],
    week: ['Worst this week', '本周最差'],
    slowest: ['Slowest, of five shipments or more', '最慢（至少发货五单）'],
  },
  late: ['Late', '超时'],
  kept: ['Promises kept', '兑现承诺'],
  none: ['No fulfiller matches.', '没有符合的发货方。'],
  contact: ['Contact', '联系方式'],
  shopsLanguage: ['The shop’s', '与店铺相同'],
  noAddress: ['No address. Its messages are for you to copy.', '没有邮箱地址，消息需手动复制发送。'],
  record: ['Its record', '历史表现'],
  open: ['Its open orders', '未完成的订单'],
  messages: ['Messages', '消息'],
  chase: ['Chase this fulfiller', '向该发货方催单'],
} satisfies Phrases;
