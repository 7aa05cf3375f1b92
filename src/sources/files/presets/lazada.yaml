title: Lazada, orders
headers: second-hand
known_by:
  - orderNumber
  - createTime
mapping:
  map:
    order_id: orderNumber
    status: status
    created_at: createTime
    ship_by: [ttsSla]
    delivered_at: [deliveredDate]
    fulfiller: [wareHouse]
    sku: [sellerSku]
    name: [itemName]
    carrier: [shippingProvider]
    tracking: [trackingCode]
    payment_method: [payMethod]
  statuses:
    unpaid: awaits_payment
    pending: paid
    packed: paid
    repacked: paid
    ready_to_ship*: paid
    delivered: shipped
    confirmed: shipped
    failed*: shipped
    shipped_back*: shipped
    lost_by_3pl: shipped
    damaged_by_3pl: shipped
    returned: cancelled
    package_returned: cancelled
  paid_when_ordered: true
  row_per_line: true
sample: |
  orderItemId,orderNumber,status,createTime,ttsSla,wareHouse,sellerSku,paidPrice
  1,901,ready_to_ship,10 Sep 2026 09:00,12 Sep 2026 09:00,dropshipping,CASE,5.00
  2,901,pending,10 Sep 2026 09:00,12 Sep 2026 09:00,dropshipping,CASE,5.00
  3,901,canceled,10 Sep 2026 09:00,12 Sep 2026 09:00,dropshipping,CORD,2.00
  4,902,confirmed,10 Sep 2026 09:00,12 Sep 2026 09:00,dropshipping,CASE,5.00
  5,903,returned,10 Sep 2026 09:00,12 Sep 2026 09:00,dropshipping,CASE,5.00
answer:
  "901": { is: paid, paid_at: 2026-09-10 09:00:00, ship_by: 2026-09-12 09:00:00, to_ship: "1 CASE, 1 CASE" }
  "902": { is: shipped }
  "903": { is: cancelled }
