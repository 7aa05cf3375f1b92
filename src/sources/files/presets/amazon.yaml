title: Amazon, the unshipped orders report
headers: second-hand
known_by: [quantity-to-ship]
mapping:
  map:
    order_id: order-id
    paid_at: [payments-date]
    created_at: [purchase-date]
    ship_by: [promise-date]
    sku: [sku]
    name: [product-name]
    quantity: quantity-to-ship
    quantity_shipped: [quantity-shipped]
    payment_method: [payment-method]
  statuses: { "*": paid }
  marks:
    - { as: shipped, when: { quantity: ["0"] } }
    - { as: cancel_requested, when: { is-buyer-requested-cancellation: ["true", "yes"] } }
    - { as: pickup, when: { is-ispu-order: ["true", "yes"] } }
  row_per_line: true
  unquoted: true
  open_orders_only: true
sample: |
  order-id	payments-date	promise-date	sku	product-name	quantity-shipped	quantity-to-ship	is-buyer-requested-cancellation	is-ispu-order
  111-1	2026-09-10T09:00:00+00:00	2026-09-12T06:59:59+00:00	PAN	"Deep pan	1	2	false	false
  111-2	2026-09-10T09:00:00+00:00	2026-09-12T06:59:59+00:00	PAN	Pan 12"	0	1	true	false
  111-3	2026-09-10T09:00:00+00:00	2026-09-12T06:59:59+00:00	PAN	Pan	0	1	false	true
answer:
  111-1: { is: paid partly_shipped, ship_by: 2026-09-12 06:59:59, to_ship: 2 PAN }
  111-2: { is: paid cancel_requested }
  111-3: { is: paid pickup }
