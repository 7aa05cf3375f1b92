title: Pinduoduo, orders
language: zh-Hans
headers: second-hand
known_by: [订单号, [订单成交时间, 支付时间]]
mapping:
  map:
    order_id: 订单号
    status: 订单状态
    # A group purchase is to be shipped from when it is complete.
    paid_at: [订单成交时间, 支付时间]
    ship_by: [承诺发货时间]
    shipped_at: [发货时间]
    delivered_at: [确认收货时间]
    amount: [用户实付金额(元)]
    sku: [商家编码-规格维度]
    name: [商品]
    quantity: [商品数量(件)]
    refund: [售后状态]
    carrier: [快递公司]
    tracking: [快递单号]
  statuses:
    待支付: unpaid
    待付款: unpaid
    待成团: unpaid
    待发货: paid
    已发货*: shipped
    已收货*: shipped
    已签收*: shipped
    已取消*: cancelled
    未发货，退款成功: cancelled
  refunds:
    无售后或售后取消: none
    售后处理中: requested
    退款中: requested
    退款成功: done
  row_per_line: true
sample: |
  订单号,订单状态,订单成交时间,发货时间,售后状态,商家编码-规格维度,商品数量(件)
  260910-11	,待发货	,2026-09-10 09:00:00	,	,无售后或售后取消,CUP	,2
  260910-12	,待发货	,2026-09-10 09:00:00	,	,售后处理中,CUP	,1
  260910-13	,已发货，待收货	,2026-09-10 09:00:00	,2026-09-11 09:00:00	,无售后或售后取消,CUP	,1
  260910-14	,未发货，退款成功	,2026-09-10 09:00:00	,	,退款成功,CUP	,1
answer:
  260910-11: { is: paid, paid_at: 2026-09-10 09:00:00, to_ship: 2 CUP }
  260910-12: { is: paid refund_requested }
  260910-13: { is: shipped, shipped_at: 2026-09-11 09:00:00 }
  260910-14: { is: cancelled }
