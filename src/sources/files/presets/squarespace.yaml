title: Squarespace, orders
headers: second-hand
known_by: [Order ID, Financial Status]
like: shopify
mapping:
  map:
    order_id: Order ID
    source_id: []
  statuses:
    not_charged: unpaid
    failed: awaits_payment
    refund_pending: cancelled
sample: |
  Order ID,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Created at,Lineitem quantity,Lineitem sku,Lineitem requires shipping,Lineitem fulfillment status,Cancelled at
  00011,PAID,2026-09-10 09:00:00 +0000,pending,,2026-09-10 09:00:00 +0000,1,TEA,true,pending,
  00011,,,,,,2,TIN,true,pending,
  00012,PAID,2026-09-10 09:00:00 +0000,pending,,2026-09-10 09:00:00 +0000,1,CLASS,false,pending,
  00013,PAID,2026-09-10 09:00:00 +0000,cancelled,,2026-09-10 09:00:00 +0000,1,TEA,true,cancelled,
answer:
  "00011": { is: paid, paid_at: 2026-09-10 09:00:00, to_ship: "1 TEA, 2 TIN" }
  "00012": { is: paid no_shipping }
  "00013": { is: cancelled }
