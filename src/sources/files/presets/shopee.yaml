title: Shopee, orders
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
    carrier: [Shipping Option]
    tracking: [Tracking Number*, Tracking Number]
    payment_method: [Payment Method]
  statuses:
    Unpaid: awaits_payment
    To ship: paid
    In cancellation: paid
    Cancellation pending: paid
    Shipping: shipped
    Delivered: shipped
    Completed: shipped
    Order Received*: shipped
  marks:
    - { as: cancel_requested, when: { status: [In cancellation, Cancellation pending] } }
  row_per_line: true
  status_tells_cancelled: true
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
languages:
  pt:
    headers: real-header
    known_by: [ID do pedido, Hora do pagamento do pedido]
    mapping:
      map:
        order_id: ID do pedido
        status: Status do pedido
        paid_at: Hora do pagamento do pedido
        created_at: [Data de criação do pedido]
        ship_by: [Data prevista de envio]
        shipped_at: [Tempo de Envio]
        sku: [Número de referência SKU]
        name: [Nome do Produto]
        quantity: [Quantidade]
        cancelled_at: [Data da Finalização do Cancelamento]
        carrier: [Opção de envio]
        tracking: [Número de rastreamento]
      statuses:
        Não pago: awaits_payment
        A Enviar: paid
        Enviado: shipped
        Entregue: shipped
        Concluído: shipped
        Completo: shipped
        Pedido Recebido*: shipped
        O comprador pode pedir uma devolução*: shipped
        Cancelado: cancelled
    sample: |
      ID do pedido,Status do pedido,Hora do pagamento do pedido,Data prevista de envio,Número de referência SKU,Quantidade
      B1,A Enviar,2026-09-10 09:01,2026-09-12 23:59,BAG,2
      B2,O comprador pode pedir uma devolução 2026-09-20,2026-09-10 09:01,2026-09-12 23:59,BAG,1
    answer:
      B1: { is: paid, paid_at: 2026-09-10 09:01:00, ship_by: 2026-09-12 23:59:00, to_ship: 2 BAG }
      B2: { is: shipped }
  id:
    headers: second-hand
    known_by: [No. Pesanan, Waktu Pembayaran Dilakukan]
    mapping:
      map:
        order_id: No. Pesanan
        status: Status Pesanan
        paid_at: Waktu Pembayaran Dilakukan
        created_at: [Waktu Pesanan Dibuat]
        ship_by: [Pesanan Harus Dikirimkan Sebelum (Menghindari keterlambatan)]
        sku: [Nomor Referensi SKU]
        name: [Nama Produk]
        quantity: [Jumlah]
        carrier: [Opsi Pengiriman]
        tracking: [No. Resi]
        payment_method: [Metode Pembayaran]
      statuses:
        Belum Bayar: awaits_payment
        Perlu Dikirim: paid
        Sedang Dikirim: shipped
        Telah Dikirim: shipped
        Selesai: shipped
        Pesanan diterima*: shipped
        Batal: cancelled
    sample: |
      No. Pesanan,Status Pesanan,Waktu Pembayaran Dilakukan,Pesanan Harus Dikirimkan Sebelum (Menghindari keterlambatan),Nomor Referensi SKU,Jumlah,Metode Pembayaran
      B1,Perlu Dikirim,2026-09-10 09:01,2026-09-12 23:59,BAG,2,
      B2,Pesanan diterima 2026-09-20,2026-09-10 09:01,2026-09-12 23:59,BAG,1,
      B3,Perlu Dikirim,-,2026-09-12 23:59,BAG,1,COD (Bayar di Tempat)
    answer:
      B1: { is: paid, paid_at: 2026-09-10 09:01:00, ship_by: 2026-09-12 23:59:00, to_ship: 2 BAG }
      B2: { is: shipped }
      B3: { is: paid cod }
  vi:
    headers: real-header
    known_by: [Mã đơn hàng, Thời gian đơn hàng được thanh toán]
    mapping:
      map:
        order_id: Mã đơn hàng
        status: Trạng Thái Đơn Hàng
        paid_at: Thời gian đơn hàng được thanh toán
        created_at: [Ngày đặt hàng]
        ship_by: [Ngày giao hàng dự kiến]
        shipped_at: [Ngày gửi hàng]
        sku: [SKU phân loại hàng]
        name: [Tên sản phẩm]
        quantity: [Số lượng]
        carrier: [Đơn Vị Vận Chuyển]
        tracking: [Mã vận đơn]
        payment_method: [Phương thức thanh toán]
      statuses:
        Chưa thanh toán: awaits_payment
        Chờ xác nhận: unpaid
        Chờ giao hàng: paid
        Chờ lấy hàng: paid
        Đang giao: shipped
        Đã giao: shipped
        Hoàn thành: shipped
        Đã nhận được hàng*: shipped
        Người mua xác nhận đã nhận được hàng*: shipped
        Đã hủy: cancelled
        Đã huỷ: cancelled
    sample: |
      Mã đơn hàng,Trạng Thái Đơn Hàng,Thời gian đơn hàng được thanh toán,Ngày giao hàng dự kiến,SKU phân loại hàng,Số lượng,Phương thức thanh toán
      B1,Chờ giao hàng,2026-09-10 09:01,2026-09-12 23:59,BAG,2,
      B2,Người mua xác nhận đã nhận được hàng 2026-09-20,2026-09-10 09:01,2026-09-12 23:59,BAG,1,
      B3,Chờ giao hàng,-,2026-09-12 23:59,BAG,1,Thanh toán khi nhận hàng
    answer:
      B1: { is: paid, paid_at: 2026-09-10 09:01:00, ship_by: 2026-09-12 23:59:00, to_ship: 2 BAG }
      B2: { is: shipped }
      B3: { is: paid cod }
  th:
    headers: second-hand
    known_by: [หมายเลขคำสั่งซื้อ, เวลาการชำระสินค้า]
    mapping:
      map:
        order_id: หมายเลขคำสั่งซื้อ
        status: สถานะการสั่งซื้อ
        paid_at: เวลาการชำระสินค้า
        created_at: [วันที่ทำการสั่งซื้อ]
        ship_by: [วันที่คาดว่าจะทำการจัดส่งสินค้า]
        shipped_at: [เวลาส่งสินค้า]
        sku: [เลขอ้างอิง SKU (SKU Reference No.)]
        name: [ชื่อสินค้า]
        quantity: [จำนวน]
        carrier: [ตัวเลือกการจัดส่ง]
        tracking: ["*หมายเลขติดตามพัสดุ"]
        payment_method: [ช่องทางการชำระเงิน]
      statuses:
        ยังไม่ชำระ*: awaits_payment
        ที่ต้องจัดส่ง: paid
        การจัดส่ง: shipped
        จัดส่งสำเร็จแล้ว: shipped
        สำเร็จแล้ว: shipped
        ผู้ซื้อได้รับสินค้าแล้ว*: shipped
        ยกเลิกแล้ว: cancelled
    sample: |
      หมายเลขคำสั่งซื้อ,สถานะการสั่งซื้อ,เวลาการชำระสินค้า,วันที่คาดว่าจะทำการจัดส่งสินค้า,เลขอ้างอิง SKU (SKU Reference No.),จำนวน,ช่องทางการชำระเงิน
      B1,ที่ต้องจัดส่ง,2026-09-10 09:01,2026-09-12 23:59,BAG,2,
      B2,ผู้ซื้อได้รับสินค้าแล้ว 2026-09-20,2026-09-10 09:01,2026-09-12 23:59,BAG,1,
      B3,ที่ต้องจัดส่ง,-,2026-09-12 23:59,BAG,1,เก็บเงินปลายทาง
    answer:
      B1: { is: paid, paid_at: 2026-09-10 09:01:00, ship_by: 2026-09-12 23:59:00, to_ship: 2 BAG }
      B2: { is: shipped }
      B3: { is: paid cod }
  zh-Hant:
    headers: second-hand
    known_by: [訂單編號, 買家付款時間]
    mapping:
      map:
        order_id: 訂單編號
        status: 訂單狀態
        paid_at: 買家付款時間
        created_at: [訂單成立日期]
        ship_by: [最晚出貨日期]
        shipped_at: [實際出貨時間]
        sku: [商品選項貨號]
        name: [商品名稱]
        quantity: [數量]
        tracking: [包裹查詢號碼]
        payment_method: [付款方式]
      statuses:
        尚未付款: awaits_payment
        待出貨: paid
        運送中: shipped
        已送達: shipped
        已完成*: shipped
        不成立: cancelled
        已取消: cancelled
    sample: |
      訂單編號,訂單狀態,買家付款時間,最晚出貨日期,商品選項貨號,數量,付款方式
      B1,待出貨,2026-09-10 09:01,2026-09-12 23:59,BAG,2,
      B2,已完成 2026-09-20,2026-09-10 09:01,2026-09-12 23:59,BAG,1,
      B3,待出貨,-,2026-09-12 23:59,BAG,1,貨到付款
    answer:
      B1: { is: paid, paid_at: 2026-09-10 09:01:00, ship_by: 2026-09-12 23:59:00, to_ship: 2 BAG }
      B2: { is: shipped }
      B3: { is: paid cod }
