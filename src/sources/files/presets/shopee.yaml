title: Shopee, orders, in English
headers: second-hand
known_by: [Order ID, Order Paid Time]
mapping:
  map:
    order_id: Order ID
    status: Order Status
    paid_at: Order Paid Time
    created_at: [Order Creation Date]
    ship_by: [Estimated Ship Out Date]
    shipped_at: [Ship Time]
    sku: [SKU Reference No.]
    name: [Product Name]
    quantity: [Quantity]
  statuses:
    To ship: paid
    In cancellation: paid
    Cancellation pending: paid
    Shipping: shipped
    Delivered: shipped
    Completed: shipped
    Order Received*: shipped
  marks:
    - { as: cancel_requested, when: { status: [In cancellation, Cancellation pending] } }
    - { as: cod, when: { Payment Method: [Cash on Delivery, COD] } }
  row_per_line: true
sample: |
  Order ID,Order Status,Estimated Ship Out Date,Ship Time,Order Creation Date,Order Paid Time,SKU Reference No.,Quantity
  2609A1,To ship,2026-09-12 23:59,,2026-09-10 09:00,2026-09-10 09:01,BAG,2
  2609A2,To ship,2026-09-12 23:59,,2026-09-10 09:00,-,BAG,1
  2609A3,"Order Received, and a return is possible until 2026-09-20",2026-09-12 23:59,2026-09-11 09:00,2026-09-10 09:00,2026-09-10 09:01,BAG,1
  2609A4,Unpaid,,,2026-09-10 09:00,-,BAG,1
answer:
  2609A1: { is: paid, paid_at: 2026-09-10 09:01:00, to_ship: 2 BAG }
  2609A2: { is: paid, ship_by: 2026-09-12 23:59:00 }
  2609A3: { is: shipped, shipped_at: 2026-09-11 09:00:00 }
  2609A4: { is: unpaid }
