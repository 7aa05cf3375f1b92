title: Etsy, order items
headers: second-hand
known_by: [Sale Date, Order ID, Date Paid]
mapping:
  map:
    order_id: Order ID
    paid_at: Date Paid
    created_at: [Sale Date]
    shipped_at: [Date Shipped, Date Posted, Date Dispatched]
    sku: [SKU]
    name: [Item Name]
    quantity: [Quantity]
  statuses: { "*": by_dates }
  marks:
    - { as: no_shipping, when: { Order Type: [inperson] } }
  row_per_line: true
sample: |
  Sale Date,Item Name,Quantity,Date Paid,Date Shipped,Order ID,Order Type,SKU
  09/14/26,Scarf,1,09/14/2026,,3001,online,SCARF
  09/14/26,Hat,2,09/14/2026,,3001,online,HAT
  09/02/26,Scarf,1,09/02/2026,09/03/2026,3002,online,SCARF
  09/02/26,Scarf,1,,,3003,online,SCARF
answer:
  "3001": { is: paid, paid_at: 2026-09-14 00:00:00, to_ship: "1 SCARF, 2 HAT" }
  "3002": { is: shipped, shipped_at: 2026-09-03 00:00:00 }
  "3003": { is: unpaid }
