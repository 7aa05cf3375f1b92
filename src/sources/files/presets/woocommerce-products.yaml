title: WooCommerce, products
headers: second-hand
known_by: ["In stock?"]
mapping:
  kind: stock
  map:
    sku: SKU
    available: Stock
  net_of_orders: true
sample: |
  SKU,In stock?,Stock
  MUG,1,4
  POT,1,
answer:
  MUG: { available: 4 }
