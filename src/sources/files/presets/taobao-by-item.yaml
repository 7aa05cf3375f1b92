title: Taobao and Tmall, by item
language: zh-Hans
headers: second-hand
known_by: [主订单编号]
outranks: [taobao-items, taobao]
like: taobao
mapping:
  map:
    order_id: 主订单编号
    paid_at: 订单付款时间
    amount: []
    sku: [商家编码, 外部系统编号]
    quantity: [购买数量]
    name: [商品标题, 标题]
  row_per_line: true
sample: |
  主订单编号,购买数量,商家编码,订单状态,订单付款时间,退款状态
  4012345678901234561,2,CUP,买家已付款，等待卖家发货,2026-09-10 09:00:00,退款中
  4012345678901234561,1,POT,卖家已发货，等待买家确认,2026-09-10 09:00:00,没有申请退款
answer:
  "4012345678901234561": { is: paid partly_shipped refund_requested, to_ship: 2 CUP }
