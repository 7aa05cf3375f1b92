title: The public Olist data set, orders
headers: seen
known_by: [order_approved_at]
outranks: [olist-items]
mapping:
  map:
    order_id: order_id
    status: order_status
    paid_at: [order_approved_at]
    created_at: [order_purchase_timestamp]
    shipped_at: [order_delivered_carrier_date]
    deliver_by: [order_estimated_delivery_date]
    delivered_at: [order_delivered_customer_date]
  statuses:
    created: unpaid
    approved: paid
    invoiced: paid
    processing: paid
    delivered: shipped
    unavailable: cancelled
sample: |
  order_id,order_status,order_approved_at,order_delivered_carrier_date,order_estimated_delivery_date
  a1,invoiced,2018-01-02 03:04:05,,2018-01-20 00:00:00
  a2,delivered,2018-01-02 03:04:05,2018-01-03 10:00:00,2018-01-20 00:00:00
  a3,unavailable,,,2018-01-20 00:00:00
answer:
  a1: { is: paid, paid_at: 2018-01-02 03:04:05, deliver_by: 2018-01-20 23:59:59 }
  a2: { is: shipped, shipped_at: 2018-01-03 10:00:00 }
  a3: { is: cancelled }
