title: Taobao and Tmall, by order
language: zh-Hans
headers: second-hand
known_by: [订单编号]
mapping:
  map:
    order_id: 订单编号
    status: 订单状态
    paid_at: [订单付款时间]
    created_at: [订单创建时间]
    shipped_at: [发货时间]
    amount: [买家实际支付金额, 买家实付金额]
    refund: [退款状态]
    carrier: [物流公司]
    tracking: [物流单号]
  statuses:
    等待买家付款: unpaid
    买家已付款，等待卖家发货: paid
    买家已付款: paid
    等待卖家发货: paid
    卖家部分发货: partial
    部分发货: partial
    卖家已发货，等待买家确认: shipped
    卖家已发货: shipped
    交易成功: shipped
    交易关闭: cancelled
  refunds:
    没有申请退款: none
    未退款: none
    退款关闭: none
    退款成功: done
    退款中: requested
    买家已经申请退款，等待卖家同意: requested
    卖家已经同意退款，等待买家退货: requested
    买家已经退货，等待卖家确认收货: requested
    卖家拒绝退款: requested
sample: |
  订单编号,订单状态,订单付款时间,发货时间
  `4012345678901234561,买家已付款，等待卖家发货,2026-09-10 09:00:00,
  ="4012345678901234562",交易成功,2026-09-10 09:00:00,2026-09-11 09:00:00
answer:
  "4012345678901234561": { is: paid, paid_at: 2026-09-10 09:00:00 }
  "4012345678901234562": { is: shipped, shipped_at: 2026-09-11 09:00:00 }
