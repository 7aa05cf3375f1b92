title: Shopify, inventory
headers: second-hand
known_by: [Handle]
mapping:
  kind: stock
  map:
    sku: SKU
    available: [Available (not editable), Available]
    location: [Location]
  net_of_orders: true
sample: |
  Handle,SKU,Location,Available
  mug,MUG,North,2
  pot,POT,North,not stocked
  mug,MUG,South,-3
answer:
  MUG: { available: -1 }
