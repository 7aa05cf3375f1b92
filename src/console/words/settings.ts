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
  shopId: (id: string) => [`In commands, this shop is ${id}.`, `在命令中，本店铺的标识是 ${id}。`],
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
    dropsShipBy: ['This also turns ship-by dates off.', '同时不再采用最晚发货时间。'],
    dropsLineShipBy: ["This also turns the items' ship-by dates off.", '同时不再采用商品的最晚发货时间。'],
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
    onHoliday: ['That day is a holiday, and the sweep still runs.', '当天是节假日，巡检仍会运行。'],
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
      'A change holds at once. Secrets are stored sealed, and are never shown again.',
      '更改立即生效。密钥加密保存，且不会再次显示。',
    ],
    uses: {
      notice: ['Notices', '通知'],
      mail: ['Mail to fulfillers', '给发货方的邮件'],
      desk: ['Tickets', '工单'],
      source: ['Live orders', '实时订单'],
    },
    purposes: {
      notice: ['Tell your team when something waits for a decision.', '有事项待决定时通知你的团队。'],
      mail: [
        'Sends the messages that you approve. Without it, you copy them by hand.',
        '用于发送你批准的消息。未连接时需手动复制。',
      ],
      desk: ['Where tickets are opened.', '工单建在哪里。'],
      source: [
        'Reads orders from your shop before each sweep, so that you need not upload them.',
        '每次巡检前从店铺读取订单，无需再上传。',
      ],
    },
    guides: {
      slack: [
        'In Slack, add an incoming webhook to a channel, and paste its address.',
        '在 Slack 中为频道添加 Incoming Webhook，然后粘贴其网址。',
      ],
      wecom: [
        "Add a bot to a WeCom group, and paste its webhook's address.",
        '在企业微信群中添加机器人，然后粘贴其 Webhook 网址。',
      ],
      feishu: [
        "Add a custom bot to a Feishu group. Paste its webhook's address, and its signing secret if it has one.",
        '在飞书群中添加自定义机器人，粘贴其 Webhook 网址；如已开启签名校验，请填写密钥。',
      ],
      dingtalk: [
        "Add a custom bot to a DingTalk group. Paste its webhook's address, and its signing secret if it has one.",
        '在钉钉群中添加自定义机器人，粘贴其 Webhook 网址；如已开启加签，请填写密钥。',
      ],
      email: [
        'Your mail provider lists these as its SMTP settings. Exchange Online needs OAuth, under “More settings”.',
        '请参照邮件服务商提供的 SMTP 设置。Exchange Online 须使用 OAuth，见“更多设置”。',
      ],
      webhook: [
        'Your receiver must hold the same secret: whsec_ followed by 32 random bytes in base64.',
        '接收方须持有相同的密钥：whsec_ 加上 32 个随机字节的 base64。',
      ],
      redmine: [
        "Turn on Redmine's REST API. The key is under “My account” of a user who may view and add issues.",
        '请启用 Redmine 的 REST API。密钥在有权查看和新建问题的用户的“我的帐号”中。',
      ],
      zendesk: [
        'Make a confidential OAuth client that is allowed tickets:read and tickets:write.',
        '请创建一个具有 tickets:read 和 tickets:write 权限的机密 OAuth 客户端。',
      ],
      shopify: [
        "Make and install an app with read_orders, read_products and read_merchant_managed_fulfillment_orders. Under its protected customer data, switch on level 1. Give the store's myshopify.com address.",
        '请创建并安装具有 read_orders、read_products 和 read_merchant_managed_fulfillment_orders 权限的应用，为其开启第 1 级“受保护的客户数据”，并填写店铺的 myshopify.com 网址。',
      ],
      woocommerce: [
        'Under WooCommerce > Settings > Advanced > REST API, add a key with the permission Read.',
        '在 WooCommerce > 设置 > 高级 > REST API 中添加具有读取权限的密钥。',
      ],
    },
    connect: (kind: string) => [`Connect ${kind}`, `连接 ${kind}`],
    change: ['Change', '修改'],
    remove: ['Remove', '移除'],
    removeYes: ['Yes, remove it', '确认移除'],
    removeWarning: {
      notice: [
        'No more notices go there, and its secrets are deleted.',
        '不再向其发送通知，其密钥将被删除。',
      ],
      mail: [
        'Messages will have to be copied by hand, and its secrets are deleted.',
        '此后消息需手动复制，其密钥将被删除。',
      ],
      desk: [
        'New tickets go to the built-in desk, and its secrets are deleted. A ticket in doubt waits for a person to settle it.',
        '新工单将建在内置工单系统中，其密钥将被删除。待核实的工单需人工核实。',
      ],
      source: [
        'Its orders stay, but grow stale until you upload new ones. Its secrets are deleted.',
        '已有订单保留，但在上传新订单之前会逐渐过期。其密钥将被删除。',
      ],
    },
    readOnly: [
      "Set in the server's shipwatch.yaml, and changed only there.",
      '由服务器的 shipwatch.yaml 设置，只能在那里修改。',
    ],
    noAnswerLink: [
      'Messages carry no link to answer by until whoever runs shipwatch sets public_url. Fulfillers can still reply by mail.',
      '在 shipwatch 的运维人员设置 public_url 之前，消息中不含答复链接。发货方仍可直接回复邮件。',
    ],
    optional: (label: string) => [`${label} (optional)`, `${label}（可选）`],
    kept: [
      'One is stored. Leave this blank to keep it, unless you change the address.',
      '已保存。不更改地址时，留空即可保留。',
    ],
    clear: (label: string) => [`Clear “${label}”`, `清除“${label}”`],
    more: ['More settings', '更多设置'],
    saveAndTest: ['Save and test', '保存并测试'],
    back: ['Back to the connections', '返回连接列表'],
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
    causes: {
      BAD_CREDENTIALS: [
        'A secret is missing, wrong, or lacks a right. Check it, and type it again.',
        '密钥缺失、有误或权限不足。请检查后重新填写。',
      ],
      UPSTREAM_REFUSED: [
        'The service refused. Check the address and the other fields against the details.',
        '对方拒绝了请求。请对照细节检查地址和其他字段。',
      ],
      BAD_SETTINGS: ['A setting is wrong. The details say which.', '有设置不正确，请查看细节。'],
    },
    noAnswer: [
      'No proper answer came. Check the address, or try again in a few minutes.',
      '未得到正常的答复。请检查地址，或几分钟后重试。',
    ],

    raisedAfter: (hours: number) => [
      `A ticket is raised each time its order has stayed late for another ${plural(hours, 'hour')}, at most once a day.`,
      `订单每持续超时 ${hours} 小时，其工单就会再次提醒，每天最多一次。`,
    ],
    neverRaised: [
      'A ticket is not raised merely because its order stays late. A broken promise or a missing answer still raises it.',
      '工单不会仅因订单持续超时而再次提醒。承诺未兑现或没有答复时仍会提醒。',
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
