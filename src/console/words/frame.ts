import type { Phrases } from '../../domain/words/phrases.js';

export const frame = {
  skip: ['Skip to the content', '跳到正文'],
  otherLanguage: ['中文', 'English'],
  switchShop: ['Switch shop', '切换店铺'],
  signOut: ['Sign out', '退出'],
  sections: ['Sections', '栏目'],
  shop: (id: string) => [`Shop ${id}`, `店铺 ${id}`],
} satisfies Phrases;

export const nav = {
  today: ['Today', '今日'],
  import: ['Upload', '上传'],
  investigations: ['Approvals', '审批'],
  orders: ['Overdue', '超时订单'],
  tickets: ['Tickets', '工单'],
  customers: ['Customers', '顾客'],
  fulfillers: ['Fulfillers', '发货方'],
  results: ['Results', '结果'],
  settings: ['Settings', '设置'],
} satisfies Phrases;

export const common = {
  order: ['Order', '订单'],
  save: ['Save', '保存'],
  remove: ['Remove', '移除'],
  reload: ['Reload', '刷新'],
  download: ['Download', '下载'],
  seeAll: ['See all', '查看全部'],
  technical: ['Technical details, in English', '技术细节（英文）'],
  more: (count: number) => [`${count} more not shown here.`, `另有 ${count} 条未在此显示。`],
} satisfies Phrases;

export const paging = {
  label: ['Pages', '分页'],
  range: (from: number, to: number, total: number) => [
    `${from}–${to} of ${total}`,
    `第 ${from}–${to} 条，共 ${total} 条`,
  ],
  pastEnd: (total: number) => [
    `This page lies past the end of the list, which holds ${total}.`,
    `本页已超出列表末尾，列表共 ${total} 条。`,
  ],
  first: ['First page', '第一页'],
  previous: ['Previous', '上一页'],
  next: ['Next', '下一页'],
} satisfies Phrases;

/** What a page says after its form has gone through. */
export const done = {
  saved: ['Saved.', '已保存。'],
  imported: ['Imported.', '已导入。'],
  undone: ['The last import was taken back.', '已撤销最近一次导入。'],
  removed: ['Removed.', '已移除。'],
} satisfies Phrases;

export const draft = {
  kept: ['Not sent yet: this is what you typed earlier.', '尚未提交：这是你之前填写的内容。'],
  discard: ['Discard it', '放弃'],
} satisfies Phrases;

export const held = {
  title: ['Not sent yet', '尚未提交'],
  lapsed: [
    'Your sign-in had ended, so nothing was done. What you entered is kept: sign in to send it.',
    '登录已过期，未执行任何操作。你填写的内容已保留，登录后即可提交。',
  ],
  lost: [
    'Your sign-in had ended, so nothing was done. Sign in, then fill in the form again.',
    '登录已过期，未执行任何操作。请登录后重新填写。',
  ],
  lead: [
    'The form was filled in under an earlier sign-in, so nothing was done. What you entered is kept.',
    '该表单是在上一次登录时填写的，未执行任何操作。你填写的内容已保留。',
  ],
  send: ['Send it now', '现在提交'],
  back: ['Go back to its page instead', '返回原页面'],
} satisfies Phrases;

export const shops = {
  title: ['Choose a shop', '选择店铺'],
  tour: ['Take the tour', '先看演示'],
  tourLead: [
    'A demo shop has late orders. Its tickets, and messages to its sellers, await your approval.',
    '演示店铺中有超时订单，相应的工单和给卖家的消息正等你审批。',
  ],
  stale: ['Data out of date', '数据已过时'],
  add: ['Add a shop', '添加店铺'],
  lead: [
    'Name the shop and confirm its time zone. Its export comes next.',
    '为店铺命名并确认时区，下一步上传导出文件。',
  ],
  create: ['Make the shop', '创建店铺'],
  remove: ['Remove this shop', '移除本店铺'],
  removeWarning: [
    'Its people and tokens lose their access, and its schedules and connections are deleted. Its orders and history stay in the database, where no page shows them. This cannot be undone.',
    '其成员和令牌将失去访问权限，定时巡检和连接将被删除。订单和历史记录仍保留在数据库中，但不再显示。此操作不可撤销。',
  ],
  typeName: (name: string) => [`Type “${name}” to confirm`, `输入“${name}”以确认`],
  removeConfirm: ['Yes, remove the shop', '确认移除店铺'],
} satisfies Phrases;

export const firstSteps = {
  title: ['Set the shop up', '完成店铺设置'],
  done: ['Done', '已完成'],
  step: {
    orders: ['Load your orders', '导入订单'],
    schedule: ['Schedule a daily sweep', '安排每日巡检'],
    notice: ['Choose how you are told', '选择通知方式'],
  },
  why: {
    orders: [
      'Upload an export, or connect a live source in Settings.',
      '上传导出文件，或在“设置”中连接实时订单来源。',
    ],
    schedule: ['Late orders are then found without anyone asking.', '此后无需手动操作即可发现超时订单。'],
    notice: [
      'A chat or an e-mail says when something waits for you.',
      '有事项待处理时，通过群聊或邮件通知你。',
    ],
  },
} satisfies Phrases;
