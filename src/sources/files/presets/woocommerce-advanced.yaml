title: WooCommerce, by Advanced Order Export
headers: second-hand
known_by:
  - Order Number
  - Order Status
  - [
      Quantity (- Refund),
      Shipping Method Title,
      Order Total Amount,
      First Name (Billing),
      Payment Method Title,
    ]
outranks: [woocommerce]
like: woocommerce
mapping:
  map:
    order_id: Order Number
    status: Order Status
    shipped_at: [Completed Date]
    amount: [Order Total Amount]
    currency: [Currency]
    sku: [SKU]
    quantity: [Quantity (- Refund), Quantity]
    name: [Item Name]
    shipping_method: [Shipping Method Title, Shipping Method]
  marks:
    - { as: no_shipping, when: { shipping_method: [""], Address 1&2 (Shipping): [""] } }
  paid_when_ordered: true
  row_per_line: true
  first_row_only: true
sample: |
  Order Number,Order Status,Order Date,Shipping Method Title,SKU,Item Name,Quantity (- Refund)
  21,Processing,2026-09-10 09:00,Flat rate,CUP,Cup,2
  ,,,,POT,Pot,1
  22,Processing,2026-09-10 09:00,Flat rate,CUP,Cup,0
  23,On hold,2026-09-10 09:00,Flat rate,CUP,Cup,1
  24,Processing,2026-09-10 09:00,Free local pickup,CUP,Cup,1
answer:
  "21": { is: paid, paid_at: 2026-09-10 09:00:00, to_ship: "2 CUP, 1 POT" }
  "22": { is: paid no_shipping }
  "23": { is: unpaid }
  "24": { is: paid pickup }
