import type { Phrases } from '../../domain/words/phrases.js';

export const tickets = {
  lead: ['A ticket is resolved when its order ships or is cancelled.', '订单发货或取消后，工单才算解决。'],
  ofInvestigation: ['Only the orders of one investigation.', '仅显示一次调查所含的订单。'],
  investigation: ['Open the investigation', '查看该调查'],
  status: {
    open: ['Still unshipped', '仍未发货'],
    resolved: ['Resolved', '已解决'],
    in_doubt: ['In doubt', '待核实'],
  },
  resolution: {
    shipped: ['Shipped', '已发货'],
    cancelled: ['Cancelled', '已取消'],
    absent: ['Probably shipped', '可能已发货'],
  },
  nextDate: ['Next date', '下次跟进'],
  byAgent: (name: string) => [`${name}, an agent`, `${name}（智能体）`],
  sort: {
    attention: ['Raised first', '已提醒的在前'],
    next_at: ['Next date', '下次跟进'],
    lateness: ['Latest', '超时最久'],
    fulfiller: ['Fulfiller', '发货方'],
    opened: ['Newest', '最新创建'],
  },
  tick: (id: string) => [`Choose ${id}`, `选择 ${id}`],
  many: ['Change the ticked tickets', '修改勾选的工单'],
  unchanged: ['Leave as it is', '保持不变'],
  closeAs: ['Close, with this cause', '以此原因关闭'],
  closed: ['Closed', '已关闭'],
  raised: ['Raised again', '已再次提醒'],
  cause: ['Cause', '原因'],
  tabs: {
    all: ['All', '全部'],
    mine: ['Mine', '我负责的'],
    open: ['Still unshipped', '仍未发货'],
    raised: ['Raised again', '已再次提醒'],
    closed: ['Closed', '已关闭'],
    resolved: ['Resolved', '已解决'],
  },
  noneConfirmed: [
    'Apart from those in doubt, there is no ticket here.',
    '除待核实的工单外，这里没有其他工单。',
  ],
  ticket: ['Ticket', '工单'],
  approver: ['Approved by', '批准人'],
  opened: ['Opened', '创建时间'],
  none: ['No tickets here.', '这里没有工单。'],
  nobody: ['Nobody', '无'],
  assign: ['Set the owner', '指定负责人'],
  addNote: ['Add the note', '添加备注'],
  close: ['Close the ticket', '关闭工单'],
  closeLead: [
    'Closing records the cause. The order stays on the overdue list until it ships.',
    '关闭工单会记录原因。订单发货前仍会留在超时列表中。',
  ],
  choose: ['Choose…', '请选择…'],
  reopen: ['Reopen it', '重新打开'],
  onDesk: ['This ticket is worked on at its own desk.', '该工单在其所在的工单系统中处理。'],
  history: ['What has happened', '处理经过'],
  event: {
    opened: ['Ticket opened', '工单已创建'],
    assigned: ['Owner set', '指定负责人'],
    noted: ['Note', '备注'],
    closed: ['Ticket closed', '工单已关闭'],
    reopened: ['Ticket reopened', '工单已重新打开'],
    raised: ['Raised again', '已再次提醒'],
    late_again: ['Reopened, as its order is unshipped again', '订单又变为未发货，工单已重新打开'],
  },
} satisfies Phrases;

export const cause = {
  out_of_stock: ['Out of stock', '缺货'],
  supplier_late: ['The supplier was late', '供应商延误'],
  warehouse_backlog: ['A backlog at the warehouse', '仓库积压'],
  overlooked: ['The order was overlooked', '订单被遗漏'],
  carrier: ['The carrier did not collect it', '承运商未揽收'],
  address: ['A problem with the address', '地址有问题'],
  payment_review: ['A payment or fraud review', '付款或风控审核'],
  customer_request: ['The customer asked for it', '客户要求'],
  already_shipped: ['It had shipped, and the data was behind', '实际已发货，数据滞后'],
  other: ['Something else', '其他'],
} satisfies Phrases;

export const settle = {
  title: ['Tickets in doubt', '待核实的工单'],
  lead: [
    'These were sent, and the desk did not confirm them. An approver looks for each on the desk, and says what is there.',
    '这些工单已发出，但未得到工单系统的确认。请审批人到工单系统中逐一查找，并在此说明结果。',
  ],
  link: ['Settle it', '去核实'],
  found: ['It is there', '已找到'],
  again: ['It is not: send it again', '没有：重新发送'],
} satisfies Phrases;
