title: Wix, orders
headers: second-hand
known_by: [Order number, Date created, Payment status]
mapping:
  map:
    order_id: Order number
    status: Payment status
    fulfillment: Fulfillment status
    created_at: Date created
    created_at_time: [Time]
    ship_by: [Fulfill by]
    fulfiller: [Fulfillment service]
    amount: [Total]
    currency: [Currency]
    sku: [SKU]
    name: [Item]
    quantity: [Qty]
    tracking: [Tracking no.]
    quantity_refunded: [Quantity refunded]
    shipping_method: [Delivery method]
    payment_method: [Payment method]
  statuses:
    Not paid: unpaid
    Pending: unpaid
    Declined: awaits_payment
    Authorized: authorized
    Partially paid: deposit
    Partially refunded: paid
    Refunded: cancelled
    Fully refunded: cancelled
  fulfillments:
    Not fulfilled: paid
    Ready for pickup: pickup
  paid_when_ordered: true
  row_per_line: true
sample: |
  Order number,Date created,Time,Fulfill by,Item,SKU,Qty,Quantity refunded,Delivery method,Payment status,Fulfillment status,Fulfillment service
  101,"Sep 10, 2026",11:30:00 PM,"Sep 12, 2026",Print,PRINT,3,1,Standard,Partially refunded,Unfulfilled,Studio
  102,"Sep 10, 2026",9:00:00 AM,,Print,PRINT,1,0,Standard,Paid,Fulfilled,
  103,"Sep 10, 2026",9:00:00 AM,,Print,PRINT,1,0,Standard,Unpaid,Unfulfilled,
  104,"Sep 10, 2026",9:00:00 AM,,Print,PRINT,1,0,Store Pickup,Paid,Unfulfilled,
  105,"Sep 10, 2026",9:00:00 AM,,Print,PRINT,1,0,Standard,Paid,Canceled,
answer:
  "101":
    {
      is: paid,
      paid_at: 2026-09-10 23:30:00,
      ship_by: 2026-09-12 23:59:59,
      fulfiller: Studio,
      to_ship: 2 PRINT,
    }
  "102": { is: shipped }
  "103": { is: unpaid }
  "104": { is: paid pickup }
  "105": { is: cancelled }
