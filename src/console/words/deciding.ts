import { plural } from '../../domain/common/text.js';
import type { Status } from '../../domain/proposals/status.js';
import type { Phrase, Phrases } from '../../domain/words/phrases.js';

export const inbox = {
  waiting: ['Awaiting approval', '等待审批'],
  stuck: ['Need a hand', '需要处理'],
  history: ['All investigations', '全部调查'],
  nothingWaits: ['Nothing awaits a decision.', '没有待审批的事项。'],
  none: ['No investigation yet. A sweep or an agent starts one.', '还没有调查。可由巡检或智能体发起。'],
  noReport: ['No report', '尚无报告'],
  started: ['Started', '发起时间'],
  expires: ['Expires', '过期时间'],
  request: ['Request', '请求编号'],
  ofSweep: ['Part of a sweep', '来自巡检'],
} satisfies Phrases;

export const decide = {
  tick: (orderId: string) => [`Open a ticket for ${orderId}`, `为 ${orderId} 建工单`],
  tickAll: ['Tick all', '全选'],
  tickNone: ['Tick none', '全不选'],
  tickGroup: ['Tick these', '勾选本组'],
  untickGroup: ['Untick these', '取消本组'],
  ticked: ['ticked', '已勾选'],
  groupBy: { priority: ['By priority', '按优先级'], fulfiller: ['By fulfiller', '按发货方'] },
  otherFulfillers: ['Other fulfillers, or none', '其他发货方或未知'],
  showOrders: (count: number) => [count === 1 ? 'The order' : `The ${count} orders`, `查看 ${count} 个订单`],
  changed: (count: number) => [
    `${plural(count, 'order')} changed since the report was frozen, and will get no ticket.`,
    `报告生成后有 ${count} 个订单发生了变化，不会为其建工单。`,
  ],
  unchanged: [
    'In the loaded data, every order is still overdue since the report was frozen.',
    '按已导入的数据，报告生成后所有订单仍处于超时状态。',
  ],
  haveTickets: (count: number) => [
    `${count} of these already ${count === 1 ? 'has a ticket' : 'have tickets'}. No order gets a second.`,
    `其中 ${count} 个订单已有工单，不会重复建单。`,
  ],
  note: ['Note for the record (optional)', '备注（选填）'],
  approve: ['Approve and open tickets', '批准并建工单'],
  reject: ['Reject', '驳回'],
  noScript: [
    'Scripts are off in this browser, so leaving the page loses your ticks and note.',
    '此浏览器已禁用脚本，离开本页会丢失勾选和备注。',
  ],
  notApprover: [
    'Only an approver can decide. An owner of the shop can give you that right.',
    '只有审批人可以审批。店铺所有者可以授予该权限。',
  ],
  pending: [
    'The request was accepted, and is still being carried out. Reload in a few seconds.',
    '请求已受理，仍在处理中。请几秒后刷新。',
  ],
  opened: (count: number) => [`${plural(count, 'ticket')} opened.`, `已建 ${count} 个工单。`],
} satisfies Phrases;

export const meaning = {
  investigating: ['The report is being built.', '正在生成报告。'],
  awaiting_approval: [
    'No ticket is opened until a person approves. Each ticked order then gets one.',
    '尚未建任何工单。批准后，每个勾选的订单各建一个。',
  ],
  approved: ['Approved, but no ticket is open yet.', '已批准，但尚未建工单。'],
  ticketing: ['The tickets are being opened and checked.', '正在建工单并验证。'],
  blocked: [
    'Some tickets are not confirmed. Mend the cause, then try again. Do not open them by hand.',
    '部分工单未得到确认。请排除原因后重试，不要手动建单。',
  ],
  completed: [
    'Each order’s outcome is below. A ticket does not mean that the order has shipped.',
    '各订单的结果见下方。建了工单不代表订单已发货。',
  ],
  unverified: [
    'The tickets were written, but no page check has passed. Do not open them again.',
    '工单已写入，但尚未通过页面验证。请不要重复建单。',
  ],
  rejected: [
    'No ticket was opened. If that was a mistake, an owner or an admin can investigate an order again from its page, or several from Overdue.',
    '没有建任何工单。如属误操作，所有者或管理员可在订单页面重新调查，或在“超时订单”中勾选多个。',
  ],
  no_action: ['There was nothing to decide.', '没有需要审批的内容。'],
  expired: ['Time ran out. Only a ticket listed below was opened.', '已过期。只有下方列出的工单已创建。'],
  cancelled: ['Any ticket listed below stays on record.', '下方如列有工单，仍会保留。'],
  failed: [
    'That says nothing about the orders. Start a new sweep.',
    '这不代表订单没有问题。请重新发起巡检。',
  ],
} satisfies Record<Status, Phrase>;

export const investigation = {
  title: ['Investigation', '调查'],
  report: ['Report', '报告'],
  basis: ['What it is based on', '判断依据'],
  resume: ['Open the tickets', '建工单'],
  retry: ['Try again', '重试'],
  thisOrder: ['Investigate this order', '调查此订单'],
  ticked: ['Investigate the ticked orders', '调查勾选的订单'],
  cancel: ['Cancel the investigation', '取消本次调查'],
  cancelWarning: [
    'Nobody can approve it afterwards, and it opens no more tickets. This cannot be undone.',
    '取消后无法再批准，也不会再建工单。此操作不可撤销。',
  ],
  cancelConfirm: ['Yes, cancel it', '确认取消'],
  lookAgain: ['Look again', '重新验证'],
  seeTickets: ['See the tickets', '查看工单'],
  outcome: ['Outcome', '结果'],
  screenshot: ['The page as the check saw it', '验证时看到的页面'],
  timeline: ['Timeline', '时间线'],
  action: {
    signal_ignored: ['Signal ignored', '信号已忽略'],
    notice_sent: ['Notice sent', '通知已发送'],
    notice_failed: ['Notice failed', '通知发送失败'],
    decision_repeated: ['Same decision, sent later', '重复的决定'],
    decision_overruled: ['Another decision, which came too late', '另一项决定（提交过晚，未生效）'],
    sent_by_hand: ['Sent by hand', '已手动发送'],
    ticket_settled: ['Ticket settled', '工单已核实'],
  },
} satisfies Phrases;

export const signal = {
  title: ['Answer through Temporal instead', '改用 Temporal 审批'],
  lead: [
    'These are signed in your name, so keep them to yourself. The first approves every order or message, whatever is ticked.',
    '以下内容以你的名义签名，请勿外传。第一项会批准报告中的全部订单，与勾选无关。',
  ],
  approve: ['Approve everything', '全部批准'],
  command: ['In a terminal', '在终端中运行'],
  json: ['Or as the data of the signal `decide`', '或作为 `decide` 信号的数据'],
  open: ['Open it in the Temporal UI', '在 Temporal UI 中打开'],
} satisfies Phrases;

export const sweep = {
  title: ['Sweep', '巡检'],
  lead: [
    'A sweep investigates every overdue order that nobody has dealt with, 100 at a time.',
    '巡检会调查所有尚无人处理的超时订单，每批 100 个。',
  ],
  start: ['Sweep now', '立即巡检'],
  notStarter: ['An agent or an admin starts one.', '巡检由智能体或管理员发起。'],
  history: ['Sweeps', '巡检'],
  last: ['Last sweep', '最近一次巡检'],
  none: [
    'No sweep has run yet. A schedule in Settings runs one every morning.',
    '还没有巡检过。可在“设置”中安排每天早上运行。',
  ],
  status: {
    running: ['Running', '进行中'],
    done: ['Done', '已完成'],
    needs_data: ['Needs fresh data', '需要新数据'],
    failed: ['Failed', '失败'],
  },
  stopped: [
    'Nothing was investigated, which says nothing about the orders.',
    '未进行任何调查，这不代表没有超时订单。',
  ],
  nothingNew: ['No order needed a new investigation.', '没有订单需要新的调查。'],
  counts: {
    overdue: ['overdue', '超时'],
    investigated: ['investigated', '本次调查'],
    ticketed: ['already ticketed', '已有工单'],
    in_progress: ['in another investigation', '在其他调查中'],
    turned_down: ['just turned down', '近期被驳回'],
    deferred: ['left for the next sweep', '留待下次巡检'],
  },
  waiting: (count: number) => [`${count} awaiting approval`, `${count} 批等待审批`],
  inPages: (batches: number, orders: number) => [
    `${orders} orders in ${batches} batches, a few to a page. The buttons at the foot decide every batch, with what you have unticked on any page.`,
    `共 ${orders} 个订单，分 ${batches} 批，分页显示。底部的按钮会对所有批次作出决定，并保留你在各页取消的勾选。`,
  ],
  batch: (number: number) => [`Batch ${number}`, `第 ${number} 批`],
  fullReport: ['Full report', '完整报告'],
  results: ['What became of your decision', '本次审批的结果'],
  approveBatch: ['Approve this batch', '批准本批'],
  rejectBatch: ['Reject this batch', '驳回本批'],
  approveAll: ['Approve all that is ticked', '批准所有勾选项'],
  rejectAll: ['Reject all', '全部驳回'],
  unshipped: ['Ticketed, but still unshipped', '已建工单但仍未发货'],
} satisfies Phrases;
