title: WooCommerce, its own export under Analytics
headers: real-header
known_by:
  [
    "Order #",
    [Net Sales, N. Revenue, N. Revenue (formatted), Items sold],
    [Customer type, Product(s), Coupon(s)],
  ]
like: woocommerce
mapping:
  map:
    order_id: "Order #"
    status: Status
    created_at: Date
  marks:
    # A refund has a row of its own, with its order's number.
    - { as: skip, when: { Items sold: ["0", "<0"] } }
    - { as: skip, when: { Net Sales: ["<0"] } }
    - { as: skip, when: { N. Revenue: ["<0"] } }
  paid_when_ordered: true
sample: |
  Date,Order #,Status,Customer type,Product(s),Items sold,Net Sales
  2026-09-12 09:00:00,31,processing,new,2× Cup,-1,-8
  2026-09-11 09:00:00,32,completed,new,1× Cup,1,8
  2026-09-10 09:00:00,31,processing,new,2× Cup,2,16
answer:
  "31": { is: paid, paid_at: 2026-09-10 09:00:00 }
  "32": { is: shipped }
