title: ShipStation, orders or their items
headers: second-hand
known_by: [Order - Number, [Date - Paid Date, Date - Order Date]]
mapping:
  map:
    order_id: Order - Number
    status: Order - Status
    paid_at: [Date - Paid Date]
    created_at: [Date - Order Date]
    ship_by: [Date - Ship By Date]
    shipped_at: [Date - Shipped Date]
    deliver_by: [Date - Deliver By Date]
    amount: [Amount - Order Total]
    sku: [Item - SKU]
    name: [Item - Name]
    quantity: [Item - Qty]
  statuses:
    awaiting_payment: unpaid
    awaiting_shipment: paid
    pending_fulfillment: paid
    rejected_fulfillment: paid
    on_hold: paid
  marks:
    - { as: on_hold, when: { status: [on_hold] } }
    - { as: fulfillment_declined, when: { status: [rejected_fulfillment] } }
  paid_when_ordered: true
sample: |
  Order - Number,Order - Status,Date - Paid Date,Date - Shipped Date
  1,awaiting_shipment,9/2/2026 1:10:00 PM,
  2,On Hold,9/14/2026 9:10:00 AM,
  3,shipped,9/2/2026 9:10:00 AM,9/3/2026
  4,awaiting_payment,,
answer:
  "1": { is: paid, paid_at: 2026-09-02 13:10:00 }
  "2": { is: paid on_hold }
  "3": { is: shipped, shipped_at: 2026-09-03 00:00:00 }
  "4": { is: unpaid }
