import { plural } from '../../domain/common/text.js';
import type { Phrases } from '../../domain/words/phrases.js';

export const weekday = {
  mon: ['Mon', '周一'],
  tue: ['Tue', '周二'],
  wed: ['Wed', '周三'],
  thu: ['Thu', '周四'],
  fri: ['Fri', '周五'],
  sat: ['Sat', '周六'],
  sun: ['Sun', '周日'],
} satisfies Phrases;

export const settings = {
  tabs: {
    settings: ['Rule', '规则'],
    schedule: ['Schedule', '定时巡检'],
    connections: ['Connections', '外部连接'],
    people: ['People', '成员'],
    agents: ['Agents', '智能体'],
  },
  notAdmin: ['Only an admin can change this.', '只有管理员可以修改。'],
  change: ['Change', '修改'],
  rules: {
    lead: [
      'A change holds at once, except in reports that are already frozen.',
      '修改立即生效，但不影响已生成的报告。',
    ],
    title: ['When an order is overdue', '订单何时算超时'],
    use_ship_by: ["An order's own ship-by date comes first", '优先采用订单自己的最晚发货时间'],
    line_ship_by: [
      'The earliest ship-by of its items comes before that',
      '更优先采用商品中最早的最晚发货时间',
    ],
    use_order_time: ['With no payment time, count from when it was placed', '没有付款时间时，从下单时间算起'],
    also_count: ['Also count orders that ship before they are paid', '同时计入付清前就要发货的订单'],
    daysOffLead: [
      'Days off and holidays matter only with business days.',
      '休息日和节假日仅在按工作日计算时生效。',
    ],
  },
  backtest: {
    title: ['How each rule would have done', '各规则的回测结果'],
    lead: (orders: number) => [
      `Replayed over ${plural(orders, 'order')} of this shop.`,
      `基于本店铺的 ${orders} 个订单回测。`,
    ],
    none: [
      'There is nothing to replay yet. Upload orders that have shipped, with their shipping times.',
      '暂无可回测的数据。请上传带有发货时间的已发货订单。',
    ],
    rule: ['Rule', '规则'],
    hours: (count: number) => [plural(count, 'hour'), `${count} 小时`],
    businessDays: (count: number) => [plural(count, 'business day'), `${count} 个工作日`],
    shipBy: (span: string) => [`The order's ship-by, else ${span}`, `订单的最晚发货时间，否则 ${span}`],
    lineShipBy: (span: string) => [`The items' ship-by, else ${span}`, `商品的最晚发货时间，否则 ${span}`],
    current: ['In use', '当前'],
    recommended: ['Recommended', '推荐'],
    adopt: ['Use this rule', '采用此规则'],
    flagged: ['Orders flagged', '被标记的订单'],
    shippedSoon: ['Of those, shipped within a day', '其中一天内发货'],
    endedLate: ['Of those, delivered late', '其中最终晚到'],
    caught: ['Late deliveries caught', '晚到订单的发现率'],
    basis: {
      late_deliveries: [
        'The recommended rule best balances alarms that were right against late deliveries that were caught.',
        '推荐的规则在提醒的准确率与晚到订单的发现率之间最为均衡。',
      ],
      alarm_share: [
        'Too few late deliveries are known, so the recommended rule is the one that comes nearest to a bearable number of alarms.',
        '已知的晚到订单太少，因此推荐的是提醒数量最接近可承受范围的规则。',
      ],
    },
  },
  schedule: {
    lead: (zone: string) => [
      `A scheduled sweep asks for approval by itself. Times are in ${zone}.`,
      `定时巡检会自动请求审批。时间按 ${zone} 计。`,
    ],
    none: ['No sweep is scheduled.', '还没有定时巡检。'],
    add: ['Add a schedule', '添加定时巡检'],
    days: ['Days', '日期'],
    time: ['Time', '时间'],
    next: ['Next run', '下次运行'],
    pause: ['Pause', '暂停'],
    resume: ['Let it run', '恢复'],
    state: {
      active: ['Active', '已启用'],
      paused: ['Paused', '已暂停'],
      lost: ['Lost: remove it, and add it again', '已丢失：请移除后重新添加'],
    },
  },
  connections: {
    lead: [
      "These are set in the server's settings file. Their secrets stay in its environment, and are never shown here.",
      '这些连接在服务器的设置文件中配置。密钥只保存在服务器的环境变量中，不会在此显示。',
    ],
    use: ['Used for', '用途'],
    uses: { desk: ['Tickets', '工单'], source: ['Orders', '订单来源'], notice: ['Notices', '通知'] },
    kind: ['Service', '服务'],
    kinds: {
      builtin: ['The built-in desk', '内置工单系统'],
      email: ['E-mail', '电子邮件'],
      webhook: ['Webhook', 'Webhook'],
      zendesk: ['Zendesk', 'Zendesk'],
      redmine: ['Redmine', 'Redmine'],
      shopify: ['Shopify', 'Shopify'],
      woocommerce: ['WooCommerce', 'WooCommerce'],
      slack: ['Slack', 'Slack'],
      wecom: ['WeCom', '企业微信'],
      feishu: ['Feishu', '飞书'],
      dingtalk: ['DingTalk', '钉钉'],
    },
    secrets: ['Secrets are in', '密钥所在的变量'],
    test: ['Test', '测试'],
    send: ['Send a test notice', '发送测试通知'],
    works: ['It works. Nothing was created.', '连接正常，未创建任何内容。'],
    withRemarks: ['It answers, with warnings: see the details.', '可以连接，但有警告，请查看细节。'],
    sent: ['The test notice was accepted. See that it has arrived.', '测试通知已被接收，请确认是否送达。'],
    notTried: [
      'Its secret is well formed. Nothing was sent, since any message could open a ticket.',
      '密钥格式正确。由于任何消息都可能建出工单，因此没有实际发送。',
    ],
    failed: ['The test failed.', '测试失败。'],
    noAnswer: ['No proper answer came. Try again in a few minutes.', '未得到正常的答复，请几分钟后重试。'],
    raisedAfter: (hours: number) => [
      `A ticket whose order is still late after ${plural(hours, 'hour')} is raised again by notice, once.`,
      `建工单 ${hours} 小时后订单仍超时的，会再通知一次。`,
    ],
    neverRaised: [
      'No ticket is raised again: that is turned off, or no notice is set up.',
      '工单不会被再次提醒：该功能已关闭，或尚未设置通知。',
    ],
  },
} satisfies Phrases;

export const trends = {
  lead: ['Worked back from when each order was paid and shipped.', '根据各订单的付款和发货时间回推。'],
  backlog: ['The backlog', '积压情况'],
  backlogPicture: [
    'Waiting and overdue orders on each day. The table below has the figures.',
    '每天待发货和已超时的订单数，具体数字见下表。',
  ],
  span: ['Span', '时间范围'],
  days: (count: number) => [`${count} days`, `${count} 天`],
  day: ['Day', '日期'],
  waiting: ['waiting', '待发货'],
  overdue: ['of them overdue', '其中已超时'],
  asTable: ['As a table', '以表格显示'],
  noHistory: ['No paid orders are loaded.', '尚未导入已付款的订单。'],
  scorecard: ['Scorecard by fulfiller', '发货方评分'],

  onTime: ['Shipped on time', '按时发货率'],
  shipments: ['Shipments', '发货单数'],
  handling: ['Usual hours to ship', '通常发货用时（小时）'],
  openLate: ['Overdue now', '当前超时'],
} satisfies Phrases;
