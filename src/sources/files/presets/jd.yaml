title: JD, orders
language: zh-Hans
headers: second-hand
known_by: [订单号, 付款确认时间]
mapping:
  map:
    order_id: 订单号
    status: 订单状态
    paid_at: 付款确认时间
    created_at: [下单时间]
    sku: [商家SKUID, 货号, 商品ID]
    name: [商品名称]
    quantity: [订购数量]
    payment_method: [支付方式]
  statuses:
    等待付款: awaits_payment
    等待付款确认: awaits_payment
    等待出库: paid
    等待发货: paid
    锁定: paid
    暂停: by_dates
    等待确认收货: shipped
    完成: shipped
    已取消: cancelled
    (删除)*: cancelled
  marks:
    - { as: on_hold, when: { status: [锁定, 暂停] } }
  row_per_line: true
sample: |
  订单号,商品ID,订购数量,下单时间,订单状态,付款确认时间
  330011	,1001,2,2026-09-10 09:00:00,等待出库,2026-09-10 09:01:00
  330012	,1001,1,2026-09-10 09:00:00,（删除）锁定,2026-09-10 09:01:00
  330013	,1001,1,2026-09-10 09:00:00,锁定,2026-09-10 09:01:00
  330014	,1001,1,2026-09-10 09:00:00,等待确认收货,2026-09-10 09:01:00
answer:
  "330011": { is: paid, paid_at: 2026-09-10 09:01:00, to_ship: 2 1001 }
  "330012": { is: cancelled }
  "330013": { is: paid on_hold }
  "330014": { is: shipped }
