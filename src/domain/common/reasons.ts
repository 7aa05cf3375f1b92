import type { ProposalKind } from '../proposals/gate.js';
import { connectionFieldWords } from '../words/connection-fields.js';
import { someOf } from './text.js';
// A reason is what is stored and passed in place of a sentence: a code with its facts. It is put into words as
// it is read. These words suit every reader, so they name no tool and no flag.

import type { Coded } from './coded.js';
import { wordingOf } from './coded.js';
import { type ErrorCode, type Failure, ShipwatchError } from './errors.js';
import { type Language, plural } from './text.js';
import { shortTime } from './time.js';

const EXEMPT = {
  preorder: ['now a pre-order', '已改为预售'],
  pickup: ['now a pick-up', '已改为自提'],
  no_shipping: ['now needs no shipping', '已无需发货'],
  archived: ['now archived', '已归档'],
  out_of_sight: ['now too old for the shop to show it', '已超出店铺可查询的时间范围'],
};

const NOTICES = {
  approval_wanted: ['The request for approval', '审批请求'],
  reminder: ['The reminder', '提醒'],
  result: ['The result', '结果通知'],
  due_soon: ['The notice of orders due soon', '即将到期通知'],
  still_late: ['The notice of tickets that are still late', '工单仍超时的通知'],
  results: ["The week's results", '每周结果'],
  sweep: ["The sweep's notice", '巡检通知'],
};

/** What kind of trouble a quoted diagnosis is about, for a reader of Chinese. */
const TROUBLE_IN_CHINESE: Record<string, string> = {
  UNAVAILABLE: '对方没有响应。',
  RATE_LIMITED: '对方限制了请求频率。',
  BAD_CREDENTIALS: '凭据缺失或被拒绝，请检查设置。',
  BAD_SETTINGS: '设置有误。',
  UPSTREAM_REFUSED: '对方拒绝了请求。',
  COULD_NOT_LOOK: '未能打开页面。',
  BROWSER_MISSING: '没有可用的浏览器。',
};

/** Each gives its English, then its Chinese. */
const REASONS = {
  // What has become of an order that was overdue
  shipped: () => ['now shipped', '已发货'],
  cancelled: () => ['now cancelled', '已取消'],
  unpaid: () => ['now unpaid', '已变为未付款'],
  absent: (r: { withdrawn?: boolean }) =>
    r.withdrawn
      ? ['its import was taken back', '其导入已被撤销']
      : ["no longer among the shop's open orders", '已不在店铺的未完成订单中'],
  no_payment_time: () => ['now has no payment time to count from', '已没有可用的付款时间'],
  exempt: (r: { exemption: keyof typeof EXEMPT }) => EXEMPT[r.exemption],
  snoozed: (r: { until: string }) => [
    `now snoozed until ${shortTime(r.until)}`,
    `已暂缓至 ${shortTime(r.until)}`,
  ],
  not_due: (r: { due_at: string }) => [
    `now due at ${shortTime(r.due_at)}`,
    `已改为 ${shortTime(r.due_at)} 到期`,
  ],

  // Why a ticket is not confirmed
  delayed: ({ next_try_at: at, kind }: { next_try_at: string; kind?: string }) => [
    `${kind === 'chase' ? 'Messages' : 'Tickets'} are delayed; next try at ${shortTime(at)}.`,
    `${kind === 'chase' ? '消息' : '工单'}有延迟，将于 ${shortTime(at)} 重试。`,
  ],
  unconfirmed: () => ['Not every ticket could be confirmed.', '部分工单未能确认。'],
  desk_away: () => ['The desk is not answering.', '工单系统没有响应。'],
  shop_away: () => ['The orders could not be read again from the shop.', '未能从店铺重新读取订单。'],
  settling: () => ['A request got no answer, and may still arrive.', '有请求未得到答复，仍可能送达。'],
  not_on_desk: () => ['The desk does not have it.', '工单系统中没有该工单。'],
  out_of_time: () => ['Time ran out before its turn came.', '尚未轮到就已超时。'],
  other_desk: (r: { desk: string }) => [
    `It was sent to ${r.desk}, which is no longer the shop's desk.`,
    `它曾发往 ${r.desk}，而店铺已不再使用该系统。`,
  ],

  doubt_outlived: () => [
    'It may have arrived, and is not sent again. Look for it, and settle it. It is no longer needed:',
    '它可能已经送达，不会重发。请查找并核实。已不再需要它：',
  ],

  // Why a message is not sent
  unsent: () => ['Not every message could be confirmed.', '部分消息未能确认送达。'],
  mail_away: () => ['The mail server is not answering.', '邮件服务器没有响应。'],
  no_mail: () => ['The shop has no mail set up.', '店铺尚未设置邮件。'],
  no_address: () => ['This fulfiller has no e-mail address.', '该发货方没有邮箱地址。'],
  nothing_to_ask: () => [
    'Its orders have shipped, or have been answered or asked about meanwhile.',
    '其中的订单在此期间已发货、已有答复或已被询问过。',
  ],
  had_message_today: () => [
    "This fulfiller has had a message today. Tomorrow's chase asks about these orders, or you can chase them now.",
    '该发货方今天已收到过一条消息。明天的催单会询问这些订单，您也可以现在就催。',
  ],
  replaced: () => ['A newer chase has taken its place.', '已被更新的催单取代。'],
  maybe_sent: () => [
    'It may have been sent before the restore or the loss of its workflow.',
    '在恢复备份或工作流丢失之前，它可能已经发出。',
  ],

  // Why a connection cannot be saved or used
  own_network: (r: { host: string }) => [
    `${r.host} is on the server's own network, so nothing was sent to it. Give a public address, or ask whoever runs shipwatch to list this one under allow_addresses.`,
    `${r.host} 位于服务器所在的内部网络，因此未向其发送任何内容。请填写公网地址，或请 shipwatch 的运维人员将其列入 allow_addresses。`,
  ],
  secret_unreadable: () => [
    "The connection's secrets were sealed under another key of the server's. Type them again in Settings, under Connections.",
    '该连接的密钥是用服务器的另一把密钥加密的。请在“设置”的“外部连接”中重新填写。',
  ],
  no_source: () => [
    'The shop has no live source. Connect one in Settings, under Connections.',
    '店铺没有实时订单来源。请在“设置”的“外部连接”中添加。',
  ],
  no_connection: () => [
    'This shop has no such connection. Look at the list of connections again.',
    '本店铺没有这个连接。请重新查看连接列表。',
  ],
  set_in_file: () => [
    "This connection is set in the server's shipwatch.yaml, which wins. Ask whoever runs shipwatch to change it there.",
    '该连接由服务器的 shipwatch.yaml 设置，以该文件为准。请让 shipwatch 的运维人员在那里修改。',
  ],
  connection_changed: () => [
    'Someone has changed this connection meanwhile, so nothing was saved. Look at it as it is now, and try again.',
    '该连接在此期间已被他人修改，因此未保存任何内容。请查看其当前设置后重试。',
  ],
  too_many_notices: (r: { most: number }) => [
    `A shop can connect ${r.most} notices. Remove one first.`,
    `每个店铺最多连接 ${r.most} 个通知渠道。请先移除一个。`,
  ],
  unknown_kind: (r: { known: string[] }) => [
    `Choose one of these kinds: ${r.known.join(', ')}.`,
    `请从以下类型中选择：${r.known.join('、')}。`,
  ],
  unknown_connection_field: (r: { known: string[] }) => [
    `This kind takes only these fields: ${r.known.join(', ')}.`,
    `该类型只接受以下字段：${r.known.join('、')}。`,
  ],
  connection_fields: (r: { fields: string[] }) => [
    `Nothing was saved. ${r.fields
      .map((name) => connectionFieldWords(name, 'en'))
      .map(({ label, takes }) => `Fill in “${label}”: ${takes}.`)
      .join(' ')}`,
    `未保存任何内容。${r.fields
      .map((name) => connectionFieldWords(name, 'zh-CN'))
      .map(({ label, takes }) => `请填写“${label}”：${takes}。`)
      .join('')}`,
  ],
  secret_anew: (r: { fields: string[] }) => [
    `The address has changed, and a stored secret is never sent to a new one. Type again, or clear: ${r.fields.map((name) => connectionFieldWords(name, 'en').label).join(', ')}.`,
    `地址已更改，而已保存的密钥不会发往新地址。请重新填写或清除：${r.fields.map((name) => connectionFieldWords(name, 'zh-CN').label).join('、')}。`,
  ],

  // What an outside service did
  unreachable: (r: { host: string; why: string }) => [
    `${r.host} could not be reached (${r.why}).`,
    `无法连接 ${r.host}（${r.why}）。`,
  ],
  no_reply: (r: { host: string }) => [`${r.host} did not answer in time.`, `${r.host} 未及时答复。`],
  cut_off: (r: { host: string }) => [`The connection to ${r.host} broke.`, `与 ${r.host} 的连接中断。`],
  http_status: (r: { host: string; status: number }) => [
    `${r.host} answered HTTP ${r.status}.`,
    `${r.host} 返回了 HTTP ${r.status}。`,
  ],
  bad_reply: (r: { host: string }) => [
    `${r.host} did not answer as its API does.`,
    `${r.host} 的答复格式不对。`,
  ],
  /** A diagnosis that only its own text can give, such as a desk's grounds for a refusal. */
  quoted: (r: { error: string; text: string }) => [
    r.text,
    `${TROUBLE_IN_CHINESE[r.error] ?? '发生错误。'}（原文：${r.text}）`,
  ],

  // Why work stopped, or may have missed orders
  too_many_orders: (r: { count: number; limit: number }) => [
    `${r.count} orders are overdue, and one investigation takes at most ${r.limit}. Nothing was processed.`,
    `有 ${r.count} 个订单超时，而一次调查最多 ${r.limit} 个。未处理任何订单。`,
  ],
  no_worker: () => ['No worker finished this in time.', '没有 worker 及时完成这项工作。'],
  no_browser: () => [
    'No worker with a browser finished the check in time.',
    '没有带浏览器的 worker 及时完成验证。',
  ],
  no_sign_in: () => ['The page could not be opened as the approver.', '无法以审批人的身份打开页面。'],
  workflow_lost: () => ['Temporal no longer has its workflow.', 'Temporal 中已没有它的工作流。'],
  workflow_ended: (r: { state: string }) => [
    `Its workflow ended early in Temporal, as ${r.state}.`,
    `它的工作流在 Temporal 中提前结束（${r.state}）。`,
  ],
  database_restored: () => [
    'The database was restored to a time before its last steps.',
    '数据库被恢复到了它最近几步之前的状态。',
  ],
  no_orders: () => ['No orders have been loaded.', '尚未导入订单。'],
  old_orders: (r: { as_of: string; hours: number }) => [
    `The order data dates from ${shortTime(r.as_of)}, past the shop's limit of ${r.hours} hours.`,
    `订单数据截至 ${shortTime(r.as_of)}，已超过店铺规定的 ${r.hours} 小时。`,
  ],
  zone_changed: (r: { zone: string }) => [
    `The shop's time zone has changed since its orders were read in ${r.zone}, so their times may be wrong. Import the file again.`,
    `订单是按 ${r.zone} 时区读取的，此后店铺时区已更改，时间可能有误。请重新导入文件。`,
  ],
  load_orders: () => ['Import a new export.', '请导入新的导出文件。'],
  sync_failed: () => ['The last sync with the shop failed.', '最近一次店铺同步失败。'],
  not_judged: (r: { count: number }) => [
    `Not judged, for want of a payment time: ${plural(r.count, 'paid order')}.`,
    `${r.count} 个已付款订单没有付款时间，无法判断。`,
  ],
  not_counted: (r: { count: number }) => [
    `Not judged, as the shop's rule waits for full payment: ${plural(r.count, 'order')}.`,
    `${r.count} 个订单尚未付清，按店铺规则未作判断。`,
  ],
  out_of_sight: (r: { count: number }) => [
    `Not judged, as the shop shows no order older than 60 days without the scope read_all_orders: ${plural(r.count, 'order')}.`,
    `${r.count} 个订单已超过 60 天，没有 read_all_orders 权限便无法查询，未作判断。`,
  ],

  // Why a signal was ignored. These reach workflow history, so they never repeat what the signal said.
  malformed: () => ['`decide` was malformed.', '`decide` 信号格式有误。'],
  foreign_orders: () => [
    '`decide` named orders or messages with a rejection, or outside what is proposed.',
    '`decide` 信号在驳回时指定了订单，或指定了报告之外的订单。',
  ],
  no_proof: () => ['`decide` had no proof.', '`decide` 信号没有签名。'],
  wrong_proof: () => [
    '`decide` had a proof for another workflow, report, approver, decision, note, set of orders or secret.',
    '`decide` 信号的签名属于其他工作流、报告、审批人、决定、备注、订单或密钥。',
  ],
  token_revoked: () => [
    "`decide` had a proof whose approver's token is revoked.",
    '`decide` 信号的审批人令牌已被撤销。',
  ],

  // Why a person's request was refused
  unknown_fulfiller: ({ name, near }: { name: string; near: string[] }) =>
    near.length > 0
      ? [
          `This shop has no fulfiller called “${name}”. The nearest names are: ${near.join(', ')}.`,
          `本店铺没有名为“${name}”的发货方。最接近的有：${near.join('、')}。`,
        ]
      : [
          `This shop has no fulfiller called “${name}”, as its orders name none. Leave the filter out.`,
          `本店铺没有名为“${name}”的发货方，其订单均未注明发货方。请去掉此筛选条件。`,
        ],
  unknown_owner: ({ name, near }: { name: string; near: string[] }) => [
    `Nobody in this shop is called “${name}”. The nearest names are: ${near.join(', ')}.`,
    `本店铺没有名为“${name}”的成员。最接近的有：${near.join('、')}。`,
  ],
  not_proposed: (r: { ids: string[] }) => [
    `Not in this report or chase: ${someOf(r.ids)}. Name only what it lists.`,
    `本报告或催单中没有：${someOf(r.ids)}。请只指定其中列出的项目。`,
  ],
  rejects_some: (r: { field: string }) => [
    `${r.field} goes with "approve" only. To turn some down, approve the others.`,
    '只有批准时才能指定项目。如需排除一部分，请批准其余的。',
  ],
  decided_otherwise: ({ approver, approved, kind }: { approver: string; approved: number; kind: string }) => [
    `${approver} has already ${approved > 0 ? `approved ${approved} of its ${kind === 'chase' ? 'messages' : 'orders'}` : 'rejected it'}, and the first decision stands. Yours is noted on the timeline. For another outcome, start a new ${kind}.`,
    `${approver} 已${approved > 0 ? `批准其中 ${approved} 项` : '驳回'}，以先作出的决定为准。你的意见已记入时间线。如需其他结果，请重新发起。`,
  ],
  too_many_rows: (r: { count: number; limit: number }) => [
    `The list has ${r.count} rows, and a file takes ${r.limit}. Narrow it, such as to fewer days or one fulfiller.`,
    `该列表有 ${r.count} 行，而一个文件最多 ${r.limit} 行。请缩小范围，例如减少天数或只选一个发货方。`,
  ],
  not_overdue: (r: { ids: string[] }) => [
    `Not overdue, so nothing was started: ${someOf(r.ids)}. Choose only overdue orders.`,
    `以下订单并未超时，因此未发起调查：${someOf(r.ids)}。请只选择超时订单。`,
  ],
  not_settled: (r: { order_id: string }) => [
    `The ticket of ${r.order_id} is not settled.`,
    `${r.order_id} 的工单未能核实。`,
  ],
  nothing_said: () => [
    'Nothing was settled. Say of at least one ticket whether the desk has it.',
    '未核实任何工单。请至少为一个工单说明工单系统中是否已有。',
  ],
  id_not_wanted: () => [
    'It has an id, and is also said not to be on the desk. Clear the id, or choose that it is there.',
    '既填写了编号，又选择了工单系统中没有。请清除编号，或改选“已找到”。',
  ],
  schedule_exists: () => [
    'The shop has that schedule already. Choose other days or another time, or remove it first.',
    '本店铺已有该定时巡检。请选择其他日期或时间，或先将其移除。',
  ],
  no_days: () => ['Tick at least one day, and give a time.', '请至少勾选一天，并填写时间。'],
  shop_in_use: (r: { count: number }) => [
    `The shop still has ${r.count} open investigations, chases or sweeps. Decide or cancel them first.`,
    `该店铺还有 ${r.count} 项未结束的调查、催单或巡检。请先审批或取消。`,
  ],
  not_its_name: (r: { name: string }) => [
    `Nothing was removed. To remove the shop, type “${r.name}”.`,
    `未移除任何内容。如需移除店铺，请输入“${r.name}”。`,
  ],
  days_reversed: () => ['The first day lies after the last. Swap them.', '开始日期晚于结束日期，请对调。'],
  period_too_long: (r: { days: number }) => [
    `A period holds at most ${r.days} days. Choose a shorter one.`,
    `一个时段最多 ${r.days} 天，请缩短。`,
  ],
  none_ticked: () => [
    'Nothing is ticked, so nothing was done. Tick at least one.',
    '没有勾选任何一项，未执行任何操作。请至少勾选一项。',
  ],
  day_wanted: () => ['Give the day that it will ship.', '请填写发货日期。'],
  day_not_wanted: () => [
    'A day goes only with “ships on”. Leave it out.',
    '只有“将于某日发货”才需要日期，请去掉日期。',
  ],
  day_passed: () => [
    'That day has passed. Give today, or a later day.',
    '该日期已过。请填写今天或以后的日期。',
  ],
  day_too_late: (r: { latest: string }) => [
    `Give a day up to ${r.latest}, or answer that it cannot ship.`,
    `请填写不晚于 ${r.latest} 的日期，或选择无法发货。`,
  ],
  no_answer_given: () => ['Choose an answer for at least one order.', '请至少为一个订单选择答复。'],
  not_its_order: (r: { names: string[] }) => [
    `Name the fulfiller that answered. This order's are: ${r.names.join(', ')}.`,
    `请指明是哪个发货方的答复。该订单的发货方为：${r.names.join('、')}。`,
  ],
  unknown_message: () => ['This shop has no such message.', '本店铺没有这条消息。'],
  not_for_hand: () => [
    'Only an approved message that is to be copied, is in doubt or has failed can be marked as sent.',
    '只有已批准且待复制、待核实或发送失败的消息才能标记为已发送。',
  ],
  answer_link_spent: () => [
    'This link has expired or is not right. Reply to the message instead, or ask the shop for a new one.',
    '此链接已过期或不正确。请直接回复原消息，或向店铺索取新链接。',
  ],
  too_many_links: (r: { minutes: number }) => [
    `Too many wrong links have come from your address. Try again in ${r.minutes} minutes.`,
    `来自你的地址的错误链接过多。请 ${r.minutes} 分钟后重试。`,
  ],
  unknown_order: () => ['This shop has no such order.', '本店铺没有这个订单。'],
  future_investigation: () => [
    'as_of lies in the future, so orders that are not late would get tickets. Leave it out. Only a list may look ahead.',
    '判断时间晚于当前时间，尚未超时的订单会被建工单。请不要指定此时间，只有列表可以提前查看。',
  ],
  works_elsewhere: () => [
    'This person works in other shops too. Ask an admin of every shop.',
    '该成员也在其他店铺工作。请联系管理所有店铺的管理员。',
  ],
  owners_only: () => [
    'Only an owner can give, reset or remove the right to decide. Ask an owner of the shop.',
    '只有所有者可以授予、重设或取消审批权限。请联系店铺所有者。',
  ],
  stale_form: () => [
    'The form has expired, or came from another site, so nothing was done. Reload its page and try again.',
    '表单已过期或来自其他网站，未执行任何操作。请刷新原页面后重试。',
  ],
  wrong_password: () => [
    'That name and password do not match. If you have forgotten it, an admin can make you a new link.',
    '用户名或密码不正确。如果忘记了密码，可请管理员为你生成新链接。',
  ],
  wrong_token: () => [
    'That token is unknown or revoked. Ask an admin to invite you.',
    '令牌无效或已被撤销。请让管理员邀请你。',
  ],
  link_spent: () => [
    'This link is used up or has expired. Sign in with your password, or ask an admin for a new link.',
    '此链接已用过或已过期。请用密码登录，或向管理员索取新链接。',
  ],
  too_many_attempts: (r: { minutes: number }) => [
    `Too many sign-ins have failed. Try again in ${r.minutes} minutes.`,
    `登录失败次数过多。请 ${r.minutes} 分钟后重试。`,
  ],
  login_taken: () => [
    'Someone already signs in with that e-mail or user name. If it is you, give your present password. Otherwise choose another.',
    '该邮箱或用户名已被使用。如果是你本人，请输入现有密码；否则请换一个。',
  ],
  already_member: () => [
    'You already work in this shop. Sign in instead.',
    '你已是该店铺的成员，请直接登录。',
  ],
  name_taken: (r: { name: string }) => [
    `Someone here is already called “${r.name}”. Give a name that tells the two apart.`,
    `已有成员名为“${r.name}”。请使用能区分两人的名字。`,
  ],
  not_yourself: () => [
    'Nobody can do that to themselves. Ask another admin.',
    '不能对自己执行此操作。请让另一位管理员处理。',
  ],
  kept_on_desk: (r: { desk: string }) => [
    `This ticket is on ${r.desk}. Give it its owner and notes, and close it, there.`,
    `该工单在 ${r.desk} 中。请到那里指定负责人、添加备注或关闭。`,
  ],
  already_closed: () => [
    'Someone has closed this ticket already, and that stands. To record another cause, reopen it first.',
    '该工单已被关闭，以先前的记录为准。如需记录其他原因，请先重新打开。',
  ],
  test_unfinished: () => [
    'No result came in time: the other side is slow, or no worker is running. Try again.',
    '未及时得到结果：对方响应缓慢，或没有 worker 在运行。请重试。',
  ],
  upload_gone: () => [
    'That file is no longer held: it was imported or discarded, or an hour has passed. Upload it again if it is still needed.',
    '该文件已不再保留：它已被导入或放弃，或已超过一小时。如仍需要，请重新上传。',
  ],
  too_many_files: (r: { most: number }) => [
    `At most ${r.most} files can be uploaded at once. Choose fewer.`,
    `一次最多上传 ${r.most} 个文件。请减少文件数量。`,
  ],
  field_twice: () => [
    'Two columns are set to the same thing. Keep one of them.',
    '有两列被设为了同一项，请只保留一列。',
  ],
  nothing_to_undo: () => [
    'There is no import to take back. The last ten can be, newest first, until a live source is read. Import the right file instead.',
    '没有可撤销的导入。最近十次导入可以从新到旧依次撤销，实时同步之后则不能。请改为导入正确的文件。',
  ],
  not_latest_import: () => [
    'That is not the latest import now, so nothing was taken back. Look at the imports again.',
    '这已不是最近的一次导入，因此未撤销任何内容。请重新查看导入记录。',
  ],
  undone_already: () => [
    'The latest import has been taken back already. To take back the one before it, name that one.',
    '最近一次导入已被撤销。如需撤销更早的一次，请指明是哪一次。',
  ],
  no_tick: () => [
    'No order is ticked, so nothing was decided. Tick at least one, or reject.',
    '没有勾选任何订单，因此未作出决定。请至少勾选一个，或选择驳回。',
  ],
  nothing_in_doubt: () => [
    'This order has no ticket in doubt, or one is being sent this moment. Look at the tickets in doubt again.',
    '该订单没有待核实的工单，或工单此刻正在发送。请重新查看待核实的工单。',
  ],
  may_still_arrive: (r: { seconds: number }) => [
    `The last request may still reach the desk. Look there again in ${r.seconds} s.`,
    `上一次请求仍可能送达工单系统。请 ${r.seconds} 秒后再去查看。`,
  ],

  // Details on the timeline
  orders: (r: { count: number }) => [plural(r.count, 'order'), `${r.count} 个订单`],
  messages: (r: { count: number }) => [plural(r.count, 'message'), `${r.count} 条消息`],
  page_check: ({ failure_class: why }: { failure_class: string | null }) => [
    `page check: ${why ?? 'passed'}`,
    `页面验证：${why ? `未通过（${why}）` : '通过'}`,
  ],
  notice: (r: {
    event: keyof typeof NOTICES;
    status?: string;
    round?: number;
    channel: string;
    place: number;
  }) => [
    `${NOTICES[r.event][0]}, to ${r.channel} (${r.place}).`,
    `${NOTICES[r.event][1]}，发往 ${r.channel}（${r.place}）。`,
  ],
  sent_by_hand: (r: { fulfiller: string }) => [`To ${r.fulfiller}`, `发给 ${r.fulfiller}`],
  found_on_desk: (r: { order_id: string }) => [
    `${r.order_id}: the desk has it`,
    `${r.order_id}：工单系统中已有`,
  ],
  send_again: (r: { order_id: string }) => [
    `${r.order_id}: not on the desk`,
    `${r.order_id}：工单系统中没有`,
  ],
};

/** `error` is the code that a program sees, by default UNAVAILABLE. `because` is the reason behind this one. */
export type Reason = Coded<typeof REASONS> & { error?: string; because?: Reason };

export function sayReason(reason: Reason, language: Language): string {
  const [english = '', chinese = ''] = wordingOf(REASONS, reason);
  const cause = reason.because ? sayReason(reason.because, language) : '';
  return language === 'en' ? `${english} ${cause}`.trim() : chinese + cause;
}

/** Takes the English that `quoted` has put into a Chinese sentence out again. */
export function splitQuoted(detail: string): { said: string; quoted: string[] } {
  const [, said = detail, quoted] = /^(.*?)（原文：(.*)）$/s.exec(detail) ?? [];
  return { said, quoted: quoted ? [quoted] : [] };
}

export function describeFailure(reason: Reason, language: Language): Failure {
  return { code: reason.error ?? 'UNAVAILABLE', detail: sayReason(reason, language) };
}

/** An error that can be stored as its reason. `advice` is only for the caller who meets it. */
export class ReasonError extends ShipwatchError {
  constructor(
    code: ErrorCode,
    readonly reason: Reason,
    advice = '',
    extra: Record<string, unknown> = {},
  ) {
    super(code, `${sayReason(reason, 'en')} ${advice}`.trim(), extra);
  }
}

export function reasonOf(error: ShipwatchError): Reason {
  if (error instanceof ReasonError) return { ...error.reason, error: error.code };
  return { code: 'quoted', error: error.code, text: error.message };
}

export const itemCount = (kind: ProposalKind, count: number): Reason => ({
  code: kind === 'chase' ? 'messages' : 'orders',
  count,
});
