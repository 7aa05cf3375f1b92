title: Tiendanube and Nuvemshop, sales
language: es
headers: real-header
known_by: [Número de orden, Estado del pago]
mapping:
  map:
    order_id: Número de orden
    status: Estado del pago
    fulfillment: Estado del envío
    paid_at: [Fecha de pago]
    created_at: [Fecha]
    shipped_at: [Fecha de envío]
    amount: [Total]
    currency: [Moneda]
    payment_method: [Medio de pago]
    shipping_method: [Medio de envío]
    sku: [SKU]
    name: [Nombre del producto]
    quantity: [Cantidad del producto]
    requires_shipping: [Producto Físico]
    cancelled_at: [Fecha y hora de cancelación]
    tracking: [Código de tracking del envío]
  statuses:
    Recibido: paid
    Confirmado: paid
    Parcialmente reembolsado: paid
    Pendiente: unpaid
    Autorizado: authorized
    Parcialmente pagado: deposit
    Rechazado: awaits_payment
    Vencido: awaits_payment
    Reembolsado: cancelled
    Cancelado: cancelled
  fulfillments:
    No está empaquetado: paid
    Listo para enviar: paid
    Listo para retirar: pickup
    Parcialmente enviado: partial
    Enviado: shipped
    Entregado: shipped
    Retirado: shipped
  marks:
    - { as: cancelled, when: { Estado de la orden: [Cancelada] } }
    - { as: archived, when: { Estado de la orden: [Archivada] } }
  paid_when_blank: true
  row_per_line: true
  status_tells_cancelled: true
  first_row_only: true
sample: |
  Número de orden;Fecha;Estado de la orden;Estado del pago;Estado del envío;Medio de pago;Fecha de pago;Fecha de envío;Cantidad del producto;SKU;Producto Físico
  101;14/09/2026 18:30:00;Abierta;Recibido;No está empaquetado;Mercado Pago;14/09/2026;;1;MATE;Sí
  101;;;;;;;;2;YERBA;
  102;13/09/2026 09:00:00;Archivada;Recibido;Enviado;Mercado Pago;13/09/2026;14/09/2026;1;MATE;Sí
  103;13/09/2026 09:00:00;Cancelada;Recibido;No está empaquetado;Mercado Pago;13/09/2026;;1;MATE;Sí
  104;13/09/2026 09:00:00;Abierta;Pendiente;No está empaquetado;A convenir;;;1;MATE;Sí
answer:
  "101": { is: paid, paid_at: 2026-09-14 18:30:00, to_ship: "1 MATE, 2 YERBA" }
  "102": { is: shipped archived, shipped_at: 2026-09-14 00:00:00 }
  "103": { is: cancelled }
  "104": { is: unpaid other_method, payment_method: A convenir }
languages:
  pt:
    headers: second-hand
    known_by: [Número do Pedido, Status do Pagamento, Status do Envio]
    mapping:
      map:
        order_id: Número do Pedido
        status: Status do Pagamento
        fulfillment: Status do Envio
        paid_at: [Data de pagamento]
        created_at: [Data]
        shipped_at: [Data de envío, Data de envio]
        currency: [Moeda]
        payment_method: [Meio de pagamento, Forma de Pagamento]
        shipping_method: [Forma de Entrega]
        name: [Nome do Produto]
        quantity: [Quantidade Comprada]
        tracking: [Código de rastreio do envio]
        requires_shipping: [Produto Fisico, Produto Físico]
      statuses:
        Pendente: unpaid
        Recusado: awaits_payment
        Estornado: cancelled
      fulfillments:
        Não está embalado: paid
        Pronto para enviar: paid
        Pronto para retirar: pickup
        Entregue: shipped
      marks:
        - { as: cancelled, when: { Status do Pedido: [Cancelado] } }
        - { as: archived, when: { Status do Pedido: [Arquivado] } }
    sample: |
      Número do Pedido;Data;Status do Pedido;Status do Pagamento;Status do Envio;Data de pagamento;Quantidade Comprada;SKU
      201;13/09/2026 09:00:00;Aberto;Confirmado;Não está embalado;14/09/2026;2;CUIA
      202;13/09/2026 09:00:00;Aberto;Confirmado;Entregue;13/09/2026;1;CUIA
    answer:
      "201": { is: paid, paid_at: 2026-09-14 00:00:00, to_ship: 2 CUIA }
      "202": { is: shipped }
