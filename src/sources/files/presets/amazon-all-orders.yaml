title: Amazon, the All Orders report
headers: second-hand
known_by: [amazon-order-id, order-status]
mapping:
  map:
    order_id: amazon-order-id
    status: order-status
    created_at: [purchase-date]
    sku: [sku]
    name: [product-name]
    quantity: [quantity]
    line_fulfillment: [item-status]
  statuses:
    Pending: unpaid
    Pending Availability: preorder
    Pending - Waiting for Pick Up: shipped
    Unshipped: paid
    Shipping: paid
    Partially Shipped: partial
    Shipped*: shipped
    Unfulfillable: cancelled
  fulfillments:
    Pending*: paid
    Shipping: paid
    Shipped*: shipped
    Unfulfillable: cancelled
  marks:
    # Amazon ships these itself.
    - { as: no_shipping, when: { fulfillment-channel: [Amazon, AFN] } }
    - { as: cancel_requested, when: { is-buyer-requested-cancellation: ["true", "yes"] } }
  paid_when_ordered: true
  row_per_line: true
  unquoted: true
sample: |
  amazon-order-id	purchase-date	order-status	fulfillment-channel	product-name	sku	item-status	quantity
  111-1	2026-09-10T09:00:00+00:00	Unshipped	Merchant	"Deep pan	PAN	Unshipped	2
  111-2	2026-09-10T09:00:00+00:00	Shipped - Delivered to Buyer	Merchant	Pan 12"	PAN	Shipped	1
  111-3	2026-09-10T09:00:00+00:00	Shipping	Amazon	Pan	PAN	Unshipped	1
  111-4	2026-09-10T09:00:00+00:00	Pending	Merchant	Pan	PAN	Unshipped	1
  111-5	2026-09-10T09:00:00+00:00	Cancelled	Merchant	Pan	PAN	Cancelled	0
answer:
  111-1: { is: paid, paid_at: 2026-09-10 09:00:00, to_ship: 2 PAN }
  111-2: { is: shipped }
  111-3: { is: paid no_shipping }
  111-4: { is: unpaid }
  111-5: { is: cancelled }
