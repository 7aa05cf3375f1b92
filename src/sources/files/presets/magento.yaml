title: Magento, the orders grid
headers: second-hand
known_by: [ID, Purchase Date]
mapping:
  map:
    order_id: ID
    status: Status
    created_at: Purchase Date
    fulfiller: [Allocated sources]
    amount: [Grand Total (Base)]
    shipping_method: [Shipping Information]
    payment_method: [Payment Method]
  statuses:
    Pending: unpaid
    Pending Payment: awaits_payment
    Pending PayPal: awaits_payment
    Payment Review: authorized
    Suspected Fraud: authorized
    fraud: authorized
    Processing: paid
    On Hold: paid
    holded: paid
    Complete: shipped
    Closed: cancelled
  marks:
    - { as: pickup, when: { Pickup Location Code: ["*"] } }
    - { as: on_hold, when: { status: [On Hold, holded] } }
    - { as: fraud_review, when: { status: [Suspected Fraud, fraud] } }
  # Some versions write UTC, and others the shop's time.
  ask_zone: true
  paid_when_ordered: true
sample: |
  ID,Purchase Date,Status,Payment Method,Allocated sources,Pickup Location Code
  000000011,"Sep 10, 2026, 9:00:00 AM",Processing,Card,East,
  000000012,"Sep 10, 2026, 9:00:00 AM",Processing,Card,,shop_1
  000000013,"Sep 10, 2026, 9:00:00 AM",Complete,Card,East,
  000000014,"Sep 10, 2026, 9:00:00 AM",Pending,Cash On Delivery,,
  000000015,"Sep 10, 2026, 9:00:00 AM",Closed,Card,,
answer:
  "000000011": { is: paid, paid_at: 2026-09-10 09:00:00, fulfiller: East }
  "000000012": { is: paid pickup }
  "000000013": { is: shipped }
  "000000014": { is: unpaid cod }
  "000000015": { is: cancelled }
