title: Etsy, orders
headers: real-header
known_by: [Sale Date, Order ID, Number of Items]
mapping:
  map:
    order_id: Order ID
    status: [Status]
    paid_at: [Date Paid]
    created_at: Sale Date
    shipped_at: [Date Shipped, Date Posted, Date Dispatched]
    amount: [Order Total]
    currency: [Currency]
    sku: [SKU]
    quantity: [Number of Items]
  # The status says nothing of shipping.
  statuses:
    "": paid
    Open: paid
    Completed: paid
    Partially Refunded: paid
    Payment Processing: unpaid
    Refunded: cancelled
    Fully Refunded: cancelled
  marks:
    - { as: cancelled, when: { status: [Canceled, Cancelled] } }
    - { as: shipped, when: { shipped_at: ["*"] } }
    - { as: no_shipping, when: { Order Type: [inperson] } }
  sku_separator: ","
  paid_when_ordered: true
sample: |
  Sale Date,Order ID,Number of Items,Date Shipped,Status,SKU
  09/14/26,3001,2,,Paid,"SCARF,HAT"
  09/02/26,3002,1,09/03/26,Paid,SCARF
  09/02/26,3003,3,,,SCARF
  09/02/26,3004,1,,Canceled,SCARF
answer:
  "3001": { is: paid, paid_at: 2026-09-14 00:00:00, to_ship: "1 SCARF, 1 HAT" }
  "3002": { is: shipped, shipped_at: 2026-09-03 00:00:00 }
  "3003": { is: paid, to_ship: 3 SCARF }
  "3004": { is: cancelled }
