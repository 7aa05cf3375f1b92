title: Shopify, orders
headers: real-header
known_by: [Financial Status]
mapping:
  map:
    order_id: Name
    source_id: [Id]
    status: Financial Status
    fulfillment: Fulfillment Status
    paid_at: [Paid at]
    created_at: [Created at]
    shipped_at: [Fulfilled at]
    fulfiller: [Vendor]
    cancelled_at: [Cancelled at]
    amount: [Total]
    currency: [Currency]
    sku: [Lineitem sku]
    quantity: [Lineitem quantity]
    name: [Lineitem name]
    requires_shipping: [Lineitem requires shipping]
    line_fulfillment: [Lineitem fulfillment status]
    shipping_method: [Shipping Method]
    shipping_address: [Shipping Address1, Shipping Street]
    tags: [Tags]
    payment_method: [Payment Method]
  statuses:
    partially_refunded: paid
    pending: unpaid
    due: unpaid
    overdue: unpaid
    expired: awaits_payment
    authorized: authorized
    expiring: authorized
    partially_paid: deposit
    refunded: cancelled
    voided: cancelled
  fulfillments:
    pending: paid
    on_hold: paid
    in_progress: paid
    request_declined: paid
    scheduled: preorder
    not_eligible: cancelled
    restocked: cancelled
  marks:
    # A test order.
    - { as: no_shipping, when: { payment_method: ["*Bogus Gateway", bogus, "(For Testing)*"] } }
    - { as: on_hold, when: { fulfillment: [on_hold] } }
    - { as: fulfillment_declined, when: { fulfillment: [request_declined] } }
    - { as: fraud_review, when: { Risk Level: [High] } }
  paid_when_blank: true
  row_per_line: true
  first_row_only: true
sample: |
  Name,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Created at,Lineitem quantity,Lineitem name,Lineitem sku,Lineitem requires shipping,Lineitem fulfillment status,Cancelled at,Payment Method,Risk Level,Vendor
  #1,paid,2026-09-10 09:14:22 -0400,partial,,2026-09-10 09:14:00 -0400,2,Mug,MUG,true,pending,,Shopify Payments,Low,North
  #1,,,,,2026-09-10 09:14:00 -0400,1,Pot,POT,true,fulfilled,,,,North
  #2,paid,2026-09-10 10:00:00 -0400,fulfilled,2026-09-11 10:00:00 -0400,2026-09-10 10:00:00 -0400,1,Mug,MUG,true,fulfilled,,Shopify Payments,Low,North
  #3,pending,,unfulfilled,,2026-09-10 11:00:00 -0400,1,Mug,MUG,true,pending,,Cash on Delivery (COD),Low,North
  #4,pending,,unfulfilled,,2026-09-10 11:00:00 -0400,1,Mug,MUG,true,pending,,Bank Deposit,Low,North
  #5,authorized,,unfulfilled,,2026-09-10 11:00:00 -0400,1,Mug,MUG,true,pending,,Shopify Payments,High,North
  #6,partially_paid,,unfulfilled,,2026-09-10 11:00:00 -0400,1,Mug,MUG,true,pending,,Shopify Payments,Low,North
answer:
  "#1": { is: paid partly_shipped, paid_at: 2026-09-10 13:14:22, fulfiller: North, to_ship: 2 MUG }
  "#2": { is: shipped, shipped_at: 2026-09-11 14:00:00 }
  "#3": { is: unpaid cod }
  "#4": { is: unpaid }
  "#5": { is: unpaid authorized fraud_review }
  "#6": { is: unpaid deposit }
