title: The public Olist data set, items
headers: seen
known_by: [order_item_id, product_id, seller_id]
mapping:
  kind: items
  map:
    order_id: order_id
    sku: product_id
    quantity: [quantity]
    fulfiller: [seller_id]
    ship_by: [shipping_limit_date]
sample: |
  order_id,order_item_id,product_id,seller_id,shipping_limit_date
  a1,1,p1,s1,2018-01-05 03:04:05
  a1,2,p1,s1,2018-01-05 03:04:05
answer:
  a1: { to_ship: "1 p1, 1 p1" }
