import { shellWord, someOf } from '../common/text.js';
import { shortTime } from '../common/time.js';
import type { Words } from './en.js';
import { signsZhCN } from './signs-zh-cn.js';

const FLAGS = {
  partly_shipped: '部分商品已发出。',
  refund_requested: '顾客已申请退款。',
  cancel_requested: '顾客已申请取消订单。',
  fraud_review: '店铺将该订单标记为疑似欺诈。',
  bad_address: '店铺提示收货地址有误。',
  fulfillment_declined: '发货服务商拒绝了该订单。',
  on_hold: '店铺已暂停该订单。',
  oversold: '店铺显示其中有商品缺货。',
};

const leftOutReason = {
  no_payment_time: '没有付款时间',
  snoozed: '已暂缓',
  exempt: '暂不需要发货',
  authorized: '已预授权、尚未扣款',
  cod: '货到付款',
  deposit: '已部分付款',
  other_method: '未付款且付款方式未知',
  out_of_sight: '已超出店铺可查询的时间范围',
};

export const zhCN: Words = {
  language: 'zh-CN',
  finding: {
    warehouse_hold: {
      label: '仓库暂停发货',
      meaning: '暂停是事实，原因仍需核实。',
      advice: '向仓库确认暂停原因，然后解除暂停或告知顾客。',
      question: '为什么暂停？该原因是否仍然存在？',
      group: (count) => `${count} 个订单被仓库暂停发货`,
    },
    refund_requested: {
      label: '已申请退款',
      meaning: '这可能是未发货的原因，也可能是延误的结果。',
      advice: '先处理退款申请，再决定是否发货。',
      question: '顾客是否仍需要这个订单？',
      group: (count) => `${count} 个订单有退款申请`,
    },
    low_stock: {
      label: '库存不足',
      meaning: '库存数量不能证明延误的原因。',
      advice: '核对实物库存和补货日期，然后发货或请顾客选择。',
      question: '订单到期时库存是否已经不足？',
      group: (count, sku) => `${count} 个订单可能在等待 SKU ${sku}`,
    },
    partly_shipped: {
      label: '部分发货',
      meaning: '这不能说明其余商品为何未发。',
      advice: '发出剩余商品，或告知顾客预计发货时间。',
      question: '分批发货是否已与顾客约定？',
      group: (count) => `${count} 个订单只发了一部分`,
    },
    cancel_requested: {
      label: '已申请取消',
      meaning: '这可能是未发货的原因，也可能是延误的结果。',
      advice: '先答复取消申请，再决定是否发货。',
      question: '是否同意取消？',
      group: (count) => `${count} 个订单有取消申请`,
    },
    fraud_review: {
      label: '风控审核',
      meaning: '标记是事实，但不能证明存在欺诈。',
      advice: '完成审核，然后发货或取消。',
      question: '是否已有人审核该订单？',
      group: (count) => `${count} 个订单待风控审核`,
    },
    bad_address: {
      label: '地址有误',
      meaning: '承运方可能拒收。',
      advice: '请顾客确认收货地址。',
      question: '是否已联系顾客？',
      group: (count) => `${count} 个订单的地址有误`,
    },
    fulfillment_declined: {
      label: '发货请求被拒',
      meaning: '无人处理就不会发货。',
      advice: '查看发货服务商的答复，然后重新请求或改由别处发货。',
      question: '服务商为什么拒绝？',
      group: (count) => `${count} 个订单被发货服务商拒绝`,
    },
    on_hold: {
      label: '订单已暂停',
      meaning: '暂停是事实，原因仍需核实。',
      advice: '在店铺后台查明暂停原因，然后解除暂停或告知顾客。',
      question: '为什么暂停？该原因是否仍然存在？',
      group: (count) => `${count} 个订单在店铺中被暂停`,
    },
    oversold: {
      label: '商品缺货',
      meaning: '库存数量不能证明延误的原因。',
      advice: '核对实物库存和补货日期，然后发货或请顾客选择。',
      question: '订单到期时是否已经缺货？',
      group: (count) => `${count} 个订单含有缺货商品`,
    },
    unknown: {
      label: '原因未知',
      meaning: '现有记录无法解释延误。',
      advice: '向仓库询问订单进度。',
      question: '仓库是否已收到订单？是否已拣货？',
      group: (count) => `${count} 个订单原因未知`,
    },
  },
  certainty: { observed: '已确认', possible: '可能', unknown: '无证据' },
  status: {
    investigating: '调查中',
    awaiting_approval: '待审批',
    approved: '已批准',
    ticketing: '正在创建工单',
    blocked: '受阻',
    completed: '已完成',
    unverified: '已写入，未验证',
    rejected: '已驳回',
    no_action: '未查到超时订单',
    expired: '已过期',
    cancelled: '已取消',
    failed: '失败',
  },
  outcome: {
    created: '已创建',
    existing: '此前已存在',
    skipped_changed: '已跳过：订单状态有变',
    not_approved: '未获批准',
    unknown: '未知：工单系统可能已收到，也可能没有',
    failed: '失败',
  },
  moreEvidence: (count) => `另有 ${count} 条，此处未列出。`,
  evidence(fact) {
    switch (fact.kind) {
      case 'stock':
        return `SKU ${fact.sku}：订购 ${fact.quantity} 件，${fact.net_of_orders ? '扣除已付款订单后' : ''}可用 ${fact.available} 件${fact.counted_at ? `（${fact.counted_at.slice(0, 10)} 的数据）` : ''}。`;
      case 'event':
        return `${shortTime(fact.at)} 暂停发货${fact.note ? `，备注：“${fact.note}”` : ''}。`;
      case 'order':
        return FLAGS[fact.flag];
    }
  },
  rule({
    threshold_hours,
    business_days,
    use_ship_by,
    line_ship_by,
    also_count = [],
    ships_before_payment = [],
  }) {
    const span = business_days === null ? `${threshold_hours} 小时` : `${business_days} 个工作日`;
    const shipBy = use_ship_by ? '；订单若有最晚发货时间，则以该时间为准' : '';
    const lines = line_ship_by ? '未发商品若有各自的最晚发货时间，则优先以其中最早的为准。' : '';
    const early = [...also_count.map((each) => leftOutReason[each]), ...ships_before_payment];
    const terms = early.length > 0 ? `以下订单也计入，从下单时算起：${early.join('；')}。` : '';
    return `付款后超过 ${span}仍未发货即为超时${shipBy}。${lines}${terms}无论判断时间为何时，订单状态和库存均取最新数据。`;
  },
  days({ paid_on, paid_from, paid_to }) {
    const ends = [paid_from && `自 ${paid_from}`, paid_to && `至 ${paid_to}`].filter(Boolean);
    return paid_on ?? (ends.join(' ') || '不限日期');
  },
  leftOutReason,
  signs: signsZhCN,
  gap: {
    unconfirmed: '该订单在数据导出之后才到期，或未出现在近期的导出中。此后是否已发货？',
    noLines: '未导入该订单的商品明细，因此没有核对库存。订购了哪些商品？',
    noSku: '无 SKU 的商品',
    noStock: (skus) => `没有 ${someOf(skus)} 的库存数据，这不等于没有库存。实际库存是多少？`,
    noEvents: '未导入履约事件，即使有暂停也不会显示。是否存在暂停？',
  },
  warning: {
    future: '判断时间晚于当前时间，所列订单可能尚未超时。',
    paidLater: '所选付款日期晚于判断时间，不可能有符合的订单。请检查日期。',
    stockDaysOff: (days) =>
      `库存是在判断时间${days > 0 ? '之后' : '之前'} ${Math.abs(days)} 天盘点的，未必反映当时的库存。`,
    noOrders: '该店铺尚未导入订单，列表为空不能说明任何问题。请导入订单文件。',
    stale: (asOf) =>
      `订单数据截至 ${shortTime(asOf)}。此后的订单不在其中，所列订单也可能已发货。请更新数据。`,
    syncFailed: (cause) => `最近一次店铺同步失败：${cause}`,
    noPaymentTime: (count, shop) =>
      `${count} 个已付款订单没有付款时间，无法判断。可用 \`shipwatch shop set ${shop} --use-order-time\` 改按下单时间计算；若只针对货到付款，可用 \`--also-count cod\`。`,
    otherMethod: (name, count) => `${count} 个未付款订单的付款方式是“${name}”，未计入。`,
    methodAdvice: (name, shop) =>
      `如果这类订单先发货后付款，可用 \`shipwatch shop set ${shop} --ships-before-payment ${shellWord(name)}\` 计入；否则请改用 --ships-after-payment。`,
    alsoCount: (terms, shop) =>
      `如果付清前就发货，可用 \`shipwatch shop set ${shop} --also-count ${terms.join(',')}\` 计入。`,
  },
  history: {
    untimed: (count) => `${count} 个订单已发出但没有 \`shipped_at\`，未计入。`,
    tooFew: (count) => `只有 ${count} 次发货记录，不足以推荐规则。请导入带有 \`shipped_at\` 的已发货订单。`,
    noDeliveries: '没有 `deliver_by` 和 `delivered_at`，无法得知哪些订单送达延迟。',
  },
  ticket: {
    subject: (ticketId, shop) => `${ticketId}：已付款，超时未发货（店铺 ${shop}）`,
    approvedBy: (approver) => `审批人：${approver}。`,
  },
  notice: {
    approval_wanted: (shop, count) => `待审批：店铺 ${shop} 有 ${count} 个超时订单`,
    reminder: (shop, count) => `提醒：店铺 ${shop} 的 ${count} 个超时订单仍未审批`,
    expires: (at, zone) => `如未审批，将于 ${shortTime(at)}（${zone}）过期。`,
    dueSoon: (shop, count, hours) => `即将到期：店铺 ${shop} 有 ${count} 个订单须在 ${hours} 小时内发货`,
    stillLate: (shop, count) => `仍未发货：店铺 ${shop} 有 ${count} 个已建工单的订单仍然超时`,
    test: (shop) => `测试：店铺 ${shop} 的通知会发到这里`,
    sweepNeedsData: (shop) => `店铺 ${shop} 的巡检需要补充数据`,
    swept: (overdue, ticketed) => `共 ${overdue} 个超时订单，其中 ${ticketed} 个已有工单但仍未发货。`,
  },
  report: {
    title: (shop) => `店铺 ${shop} 的超时未发货订单`,
    status: '状态',
    paid: '付款日期',
    zone: '时区',
    asOf: '判断时间',
    rule: '规则',
    data: '数据截至',
    kinds: { orders: '订单', items: '商品明细', stock: '库存', events: '履约事件', fulfillers: '发货方' },
    neverLoaded: '从未导入',
    warning: '注意',
    error: '错误',
    notBuilt: '报告尚未生成，这不代表没有超时订单。',
    notKnown: '无法确定是否有订单超时。',
    noneOverdue: '没有超时订单。',
    noneMatches: '所选范围内没有超时订单。',
    noData: '暂无数据：尚未导入订单。',
    leftOut: (counts) =>
      `未计入：${counts.map(([reason, count]) => `${count} 个${leftOutReason[reason]}`).join('，')}。`,
    shared: '共同发现',
    late(paidAt, hours, standIn) {
      const since = `${shortTime(paidAt)} ${standIn === 'opening' ? '起可发货' : standIn ? '下单' : '付款'}`;
      return `${standIn === 'ship_by' ? '没有付款时间' : since}，已超时 ${hours} 小时。`;
    },
    advice: '建议',
    question: '待核实',
    decision: '审批结果',
    decided: (verdict, approver, at, count) =>
      `${approver} 于 ${shortTime(at)} ${verdict === 'approve' ? `批准了 ${count} 个订单` : '驳回'}。`,
    unsigned: '此备注随信号附带，未经审批人签名。',
    alreadyDecided: (approver) => `${approver} 此前已作出决定。该决定有效，你的操作仅记入时间线。`,
    changed: '报告生成后有变化',
    tickets: '工单',
    pageCheck: '页面验证',
    checkPassed: '通过。',
    checkFailed: (failureClass) => `未通过（${failureClass}）。`,
    signInAdvice: '缺少打开该页面所需的登录状态。请已保存登录的审批人重新验证，不要重复建单。',
    mismatchAdvice: '页面未显示全部工单。请人工对照记录核实，不要重复建单。',
    expectedButSaw: (expected, seen) => `应为 ${expected}，实为 ${seen}`,
  },
};
