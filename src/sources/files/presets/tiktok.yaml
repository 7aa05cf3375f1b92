title: TikTok Shop, orders
headers: second-hand
known_by:
  - Order ID
  - Paid Time
  - [Order Substatus, Normal or Pre-order, RTS Time, Seller SKU, Shipped Time, Warehouse Name]
mapping:
  map:
    order_id: Order ID
    status: Order Status
    paid_at: Paid Time
    created_at: [Created Time]
    shipped_at: [Shipped Time]
    delivered_at: [Delivered Time]
    fulfiller: [Warehouse Name]
    amount: [Order Amount]
    sku: [Seller SKU]
    name: [Product Name]
    quantity: [Quantity]
  statuses:
    To ship: paid
    Awaiting shipment: paid
    Awaiting collection: paid
    On hold: paid
    In transit: shipped
    Delivered: shipped
    Completed: shipped
  marks:
    - { as: preorder, when: { Normal or Pre-order: [Pre-order] } }
    - { as: cod, when: { Payment Method: [Cash on delivery, COD] } }
    - { as: on_hold, when: { status: [On hold] } }
  row_per_line: true
sample: |
  Order ID,Order Status,Normal or Pre-order,Seller SKU,Quantity,Order Amount,Created Time,Paid Time,Shipped Time,Warehouse Name,Payment Method
  The id of the order.,Its status.,Its kind.,Your code.,How many.,The sum.,When it was placed.,When it was paid.,When it left.,Where from.,How it is paid.
  577000000000000011	,To ship,Normal,HAT,2,IDR 45.000,02/09/2026 09:00:00	,02/09/2026 09:01:00	,,Main,Card
  577000000000000012	,To ship,Pre-order,HAT,1,IDR 45.000,02/09/2026 09:00:00	,02/09/2026 09:01:00	,,Main,Card
  577000000000000013	,Completed,Normal,HAT,1,IDR 45.000,13/09/2026 09:00:00	,13/09/2026 09:01:00	,14/09/2026 09:00:00	,Main,Card
  577000000000000014	,To ship,Normal,HAT,1,IDR 45.000,02/09/2026 09:00:00	,,,Main,Cash on delivery
answer:
  "577000000000000011":
    { is: paid, paid_at: 2026-09-02 09:01:00, amount: "45000", fulfiller: Main, to_ship: 2 HAT }
  "577000000000000012": { is: paid preorder }
  "577000000000000013": { is: shipped, shipped_at: 2026-09-14 09:00:00 }
  "577000000000000014": { is: paid cod }
