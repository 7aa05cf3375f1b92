title: Douyin, orders
language: zh-Hans
headers: second-hand
known_by: [主订单编号, 支付完成时间]
outranks: [taobao-items, taobao-by-item]
mapping:
  map:
    order_id: 主订单编号
    status: 订单状态
    paid_at: 支付完成时间
    created_at: [订单提交时间]
    ship_by: [承诺发货时间]
    shipped_at: [发货时间]
    sku: [商家编码]
    name: [选购商品]
    quantity: [商品数量]
    refund: [售后状态]
  statuses:
    待支付: unpaid
    待发货: paid
    备货中: paid
    部分发货: partial
    已发货: shipped
    已完成: shipped
    已关闭: cancelled
  refunds:
    售后关闭: none
    售后待处理: requested
    待商家处理: requested
    退款中: requested
    退款成功: done
    同意退款，退款成功: done
  row_per_line: true
sample: |
  主订单编号,子订单编号,商品数量,商家编码,支付完成时间,订单状态,售后状态,发货时间
  	6900000000000000011,	6900000000000000011,2,	CUP,2026-09-10 09:00:00,待发货,-,-
  	6900000000000000012,	6900000000000000012,1,	CUP,2026-09-10 09:00:00,已完成,-,2026-09-11 09:00:00
  	6900000000000000013,	6900000000000000013,1,-,-,已关闭,-,-
answer:
  "6900000000000000011": { is: paid, paid_at: 2026-09-10 09:00:00, to_ship: 2 CUP }
  "6900000000000000012": { is: shipped, shipped_at: 2026-09-11 09:00:00 }
  "6900000000000000013": { is: cancelled }
