import type { CoreErrorCode } from '../../domain/common/errors.js';
import type { Phrase, Phrases } from '../../domain/words/phrases.js';

const ASK_THE_OPERATOR: Phrase = [' Tell whoever runs shipwatch for you.', '请联系 shipwatch 的运维人员。'];
const TRY_LATER: Phrase = [' Try again in a few minutes.', '请几分钟后重试。'];

const advising = (english: string, chinese: string, [next, nextInChinese]: Phrase): Phrase => [
  english + next,
  chinese + nextInChinese,
];

/** The cause and the next step, where a refusal carries no reason of its own. */
export const errorCode = {
  VALIDATION_FAILED: [
    'Something in the form or the address is not valid, so nothing was done. Check it, and try again.',
    '表单或网址中有无效内容，未执行任何操作。请检查后重试。',
  ],
  BATCH_TOO_LARGE: [
    'That is more orders than one report holds. Start a sweep, which splits them into batches.',
    '订单数超过了一份报告的上限。请发起巡检，它会自动分批。',
  ],
  TOO_LARGE: [
    'That is too much at once. Choose a shorter period, or fewer orders.',
    '内容过多。请缩短时间范围，或减少订单数量。',
  ],
  UNAUTHENTICATED: ['That sign-in is not valid. Sign in again.', '登录信息无效，请重新登录。'],
  FORBIDDEN: [
    'Your rights do not cover this. Ask an admin of the shop.',
    '你没有执行此操作的权限。请联系店铺管理员。',
  ],
  NOT_FOUND: [
    'There is no such page or record here. Check the address, or look for it in its list.',
    '这里没有该页面或记录。请检查网址，或到相应的列表中查找。',
  ],
  ALREADY_EXISTS: ['That name is taken. Choose another.', '该名称已被使用，请换一个。'],
  REQUEST_CONFLICT: [
    'This form was sent before with other choices. Reload the page, and try again.',
    '该表单曾以其他选项提交过。请刷新页面后重试。',
  ],
  NOT_DECIDED: ['Nobody has decided yet. Approve the report first.', '尚无人作出决定。请先批准报告。'],
  DECISION_CONFLICT: [
    'Someone has already decided otherwise, and the first decision stands. For another outcome, tick the orders under Overdue and investigate them.',
    '已有人作出了不同的决定，以最先的决定为准。如需其他结果，请在“超时订单”中勾选并重新调查。',
  ],
  WRONG_STATUS: [
    'That cannot be done as things now stand. Reload the page to see what has changed.',
    '当前状态下无法执行此操作。请刷新页面查看变化。',
  ],
  RATE_LIMITED: advising(
    'There were too many tries, so nothing was done.',
    '尝试次数过多，未执行任何操作。',
    TRY_LATER,
  ),
  BAD_SETTINGS: advising(
    "The server's settings prevent this.",
    '服务器的设置有误，无法执行。',
    ASK_THE_OPERATOR,
  ),
  UNAVAILABLE: [
    'A service did not answer, so this may or may not have happened. Reload the page to see, then try again.',
    '有服务没有响应，操作可能已执行，也可能没有。请刷新页面确认后再重试。',
  ],
  OUTCOME_UNKNOWN: [
    'No answer came in time, so this may have happened. Reload the page before you try again.',
    '未及时得到答复，操作可能已执行。重试前请先刷新页面确认。',
  ],
  INTERNAL: advising('Something unforeseen went wrong.', '发生了意外错误。', ASK_THE_OPERATOR),
  UNKNOWN_ACTION: advising('No such page check is set up.', '尚未设置该页面验证。', ASK_THE_OPERATOR),
  UNKNOWN_SITE: advising('No such site is set up.', '尚未设置该网站。', ASK_THE_OPERATOR),
  COULD_NOT_LOOK: advising(
    'The page could not be opened, so there is no new verdict.',
    '未能打开页面，因此没有新的结论。',
    TRY_LATER,
  ),
  STILL_RUNNING: ['The check is still running. Reload in a few seconds.', '验证仍在进行，请几秒后刷新。'],
  BROWSER_MISSING: advising(
    'The server has no browser to check pages with.',
    '服务器上没有可用于验证页面的浏览器。',
    ASK_THE_OPERATOR,
  ),
  BAD_CREDENTIALS: advising(
    'Its credentials are missing, or were refused.',
    '凭据缺失或被拒绝。',
    ASK_THE_OPERATOR,
  ),
  UPSTREAM_REFUSED: advising(
    'The other service refused the request.',
    '对方服务拒绝了请求。',
    ASK_THE_OPERATOR,
  ),
} satisfies Record<CoreErrorCode, Phrase>;

export const error = {
  forbidden: ['Not allowed', '没有权限'],
  notFound: ['Not found', '未找到'],
  refused: ['That was not done', '操作未执行'],
  noAnswer: ['No answer', '未能取得结果'],
  noResult: [
    'This says nothing about the orders: some may be overdue.',
    '这不代表订单没有问题：仍可能有订单超时。',
  ],
  wrongStatus: (status: string) => [
    `Nothing was done, because its status is now “${status}”.`,
    `未执行任何操作，因为当前状态为“${status}”。`,
  ],
  wrongFields: (advice: string[]) => [
    `Nothing was done. ${advice.join(' ')}`,
    `未执行任何操作。${advice.join('')}`,
  ],
  inField: (label: string, entry: number, advice: string) => [
    `“${label}”${entry ? `, entry ${entry}` : ''}: ${advice}.`,
    `“${label}”${entry ? `第 ${entry} 项` : ''}：${advice}。`,
  ],
  overtaken: (changes: string[]) => [
    `Someone has changed this meanwhile, so nothing was saved. ${changes.join(' ')} Yours is still in the form: save again to replace theirs.`,
    `此内容在此期间已被他人修改，因此未保存。${changes.join('')}你填写的内容仍在表单中，再次保存即可覆盖。`,
  ],
  nowHolds: (label: string, value: string) => [`“${label}” is now: ${value}.`, `“${label}”现为：${value}。`],
  unfiltered: ['The page below leaves that filter out.', '下方内容未使用该筛选条件。'],
  outcomeGone: [
    'What became of that form is no longer kept. This is the page as it stands now.',
    '该表单的提交结果已不再保留。以下是页面的当前内容。',
  ],
  back: ['Try the page again', '重新打开页面'],
  home: ['Go to the first page', '回到首页'],
} satisfies Phrases;

/** Each field's label, by the name that its operation gives it, so that a refusal can name it too. */
export const field = {
  answer: ['Answer', '答复'],
  order_ids: ['Ticked orders', '勾选的订单'],
  day: ['Shipping day', '发货日期'],
  tracking: ['Tracking number', '运单号'],
  email: ['E-mail address', '邮箱地址'],
  from: ['From', '开始日期'],
  to: ['To', '结束日期'],
  min_orders: ['Least orders', '最少订单数'],
  late_rate_limit: ['Limit of the late-shipment rate, in percent', '迟发率上限（百分比）'],
  paid_on: ['Paid on', '付款日期'],
  search: ['Order number', '订单号'],
  priority: ['Priority', '优先级'],
  fulfiller: ['Fulfiller', '发货方'],
  ticketed: ['Ticket', '工单'],
  sort: ['Sort by', '排序'],
  until: ['Until (a day after today)', '暂缓至（今天之后）'],
  reason: ['Reason', '原因'],
  note: ['Note', '备注'],
  external_id: ['Its id on the desk', '工单系统中的编号'],
  owner: ['Owner', '负责人'],
  cause: ['What the cause turned out to be', '查明的原因'],
  name: ['Name', '名称'],
  time_zone: ['Time zone', '时区'],
  language: ['Language of reports and notices', '报告和通知的语言'],
  threshold_hours: ['Hours after payment', '付款后的小时数'],
  business_days: ['Or business days, which replace the hours', '或工作日数（填写后取代小时数）'],
  weekend: ['Days off (six at most)', '休息日（最多六天）'],
  holidays: ['Holidays, one a line, such as 2027-01-01', '节假日，每行一个，如 2027-01-01'],
  max_data_age_hours: ['Hours until data counts as out of date', '数据超过多少小时算过时'],
  cron: ['Days and time', '日期和时间'],
  rights: ['Rights', '权限'],
  login: ['E-mail or user name', '邮箱或用户名'],
  password: ['Password', '密码'],
  new_password: ['New password (10 characters or more)', '新密码（至少 10 个字符）'],
  token: ['Token', '令牌'],
  file: ['File', '文件'],
  exported_at: ['Exported at (blank means now)', '导出时间（留空表示现在）'],
} satisfies Phrases;

/** How to put a field right. */
export const mend = {
  fill: ['fill it in', '请填写'],
  choose: ['choose one from its list', '请从列表中选择'],
  number: ['give a number', '请填写数字'],
  whole: ['give a whole number', '请填写整数'],
  date: ['give a real day, such as 2027-01-31', '请填写有效日期，如 2027-01-31'],
  email: ['give one address, such as name@example.com', '请填写一个邮箱地址，如 name@example.com'],
  other: ['that value cannot be used, so give another', '该值无法使用，请更换'],
  longest: (limit: number) => [`shorten it to ${limit} characters`, `请缩短至 ${limit} 个字符以内`],
  shortest: (limit: number) => [`give ${limit} characters or more`, `请至少填写 ${limit} 个字符`],
  most: (limit: number) => [`give ${limit} or less`, `请填写不大于 ${limit} 的数`],
  least: (limit: number) => [`give ${limit} or more`, `请填写不小于 ${limit} 的数`],
  above: (limit: number) => [`give more than ${limit}`, `请填写大于 ${limit} 的数`],
  entries: (limit: number) => [`keep at most ${limit}`, `最多保留 ${limit} 项`],
} satisfies Phrases;
