title: BigCommerce, orders
headers: second-hand
known_by:
  - Order ID
  - Date Shipped
  - [Date Created, Subtotal Inc Tax, Order Total (inc tax)]
mapping:
  map:
    order_id: Order ID
    status: [Status, Order Status]
    created_at: [Date Created, Order Date]
    created_at_time: [Order Time]
    shipped_at: [Date Shipped]
    amount: [Total Inc Tax, Order Total (inc tax)]
    currency: [Currency Code, Order Currency Code]
    shipping_method: [Ship Method]
    payment_method: [Payment Method]
  statuses:
    Incomplete: awaits_payment
    Pending: awaits_payment
    Awaiting Payment: unpaid
    Declined: awaits_payment
    Awaiting Fulfillment: paid
    Awaiting Shipment: paid
    Manual Verification Required: paid
    Disputed: paid
    Partially Refunded: paid
    Awaiting Pickup: pickup
    Partially Shipped: partial
    Completed: shipped
    Refunded: cancelled
  marks:
    # These two say nothing of shipping.
    - { as: shipped, when: { status: [Disputed, Partially Refunded], shipped_at: ["*"] } }
    - { as: on_hold, when: { status: [Manual Verification Required, Disputed] } }
  paid_when_ordered: true
sample: |
  Order ID,Status,Date Created,Date Shipped
  1,Awaiting Shipment,"Thu, 10 Sep 2026 09:00:00 +0000",
  2,Awaiting Pickup,"Thu, 10 Sep 2026 09:00:00 +0000",
  3,Partially Shipped,"Thu, 10 Sep 2026 09:00:00 +0000",
  4,Partially Refunded,"Thu, 10 Sep 2026 09:00:00 +0000","Fri, 11 Sep 2026 09:00:00 +0000"
  5,Awaiting Payment,"Thu, 10 Sep 2026 09:00:00 +0000",
answer:
  "1": { is: paid, paid_at: 2026-09-10 09:00:00 }
  "2": { is: paid pickup }
  "3": { is: paid partly_shipped }
  "4": { is: shipped, shipped_at: 2026-09-11 09:00:00 }
  "5": { is: unpaid }
