title: TikTok Shop, orders
headers: real-header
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
    cancelled_at: [Cancelled Time]
    carrier: [Shipping Provider Name]
    tracking: [Tracking ID]
    payment_method: [Payment Method]
  statuses:
    Unpaid: awaits_payment
    To ship: paid
    Awaiting shipment: paid
    Awaiting collection: paid
    On hold: paid
    In transit: shipped
    Delivered: shipped
    Completed: shipped
  marks:
    - { as: preorder, when: { Normal or Pre-order: [Pre-order] } }
    - { as: on_hold, when: { status: [On hold] } }
  row_per_line: true
  status_tells_cancelled: true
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
languages:
  pt:
    headers: real-header
    mapping:
      statuses:
        Não pago: awaits_payment
        A ser enviado: paid
        Enviado: shipped
        Entregue: shipped
        Concluído: shipped
        Cancelado: cancelled
      marks:
        - { as: preorder, when: { Normal or Pre-order: [Pré-venda] } }
    sample: |
      Order ID,Order Status,Seller SKU,Paid Time
      1,A ser enviado,HAT,13/09/2026 09:01:00
      2,Enviado,HAT,13/09/2026 09:01:00
    answer:
      "1": { is: paid }
      "2": { is: shipped }
  es:
    headers: unsourced
    mapping:
      statuses:
        Sin pagar: awaits_payment
        No pagado: awaits_payment
        Por enviar: paid
        Para enviar: paid
        Pendiente de envío: paid
        Enviado: shipped
        Entregado: shipped
        Completado: shipped
        Cancelado: cancelled
      marks:
        - { as: preorder, when: { Normal or Pre-order: [Preventa] } }
    sample: |
      Order ID,Order Status,Seller SKU,Paid Time
      1,Por enviar,HAT,13/09/2026 09:01:00
      2,Enviado,HAT,13/09/2026 09:01:00
    answer:
      "1": { is: paid }
      "2": { is: shipped }
  id:
    headers: real-header
    mapping:
      statuses:
        Belum dibayar: awaits_payment
        Perlu dikirim: paid
        Dikirim: shipped
        Terkirim: shipped
        Selesai: shipped
        Dibatalkan: cancelled
    sample: |
      Order ID,Order Status,Seller SKU,Paid Time
      1,Perlu dikirim,HAT,13/09/2026 09:01:00
      2,Dikirim,HAT,13/09/2026 09:01:00
    answer:
      "1": { is: paid }
      "2": { is: shipped }
  vi:
    headers: second-hand
    mapping:
      statuses:
        Chưa thanh toán: awaits_payment
        Cần vận chuyển: paid
        Đã vận chuyển: shipped
        Đang vận chuyển: shipped
        Đã hoàn tất: shipped
        Đã hủy: cancelled
        Đã huỷ: cancelled
    sample: |
      Order ID,Order Status,Seller SKU,Paid Time
      1,Cần vận chuyển,HAT,13/09/2026 09:01:00
      2,Đã vận chuyển,HAT,13/09/2026 09:01:00
    answer:
      "1": { is: paid }
      "2": { is: shipped }
  th:
    headers: second-hand
    mapping:
      statuses:
        ค้างชำระ: awaits_payment
        ที่จะจัดส่ง: paid
        จัดส่งแล้ว: shipped
        เสร็จสิ้น: shipped
        เสร็จสมบูรณ์: shipped
        ยกเลิกแล้ว: cancelled
    sample: |
      Order ID,Order Status,Seller SKU,Paid Time
      1,ที่จะจัดส่ง,HAT,13/09/2026 09:01:00
      2,จัดส่งแล้ว,HAT,13/09/2026 09:01:00
    answer:
      "1": { is: paid }
      "2": { is: shipped }
  zh-Hans:
    headers: unsourced
    mapping:
      statuses:
        未付款: awaits_payment
        待付款: awaits_payment
        待发货: paid
        已发货: shipped
        已送达: shipped
        已完成: shipped
        已取消: cancelled
      marks:
        - { as: preorder, when: { Normal or Pre-order: [预售] } }
    sample: |
      Order ID,Order Status,Seller SKU,Paid Time
      1,待发货,HAT,13/09/2026 09:01:00
      2,已发货,HAT,13/09/2026 09:01:00
    answer:
      "1": { is: paid }
      "2": { is: shipped }
