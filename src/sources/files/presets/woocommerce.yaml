title: WooCommerce, by WebToffee's export or one like it
headers: second-hand
known_by: [paid_date]
mapping:
  map:
    order_id: [order_number, order_id]
    source_id: [order_id]
    status: [status, order_status]
    paid_at: [paid_date]
    created_at: [order_date]
    shipped_at: [completed_date, date_completed]
    amount: [order_total]
    currency: [order_currency]
    sku: [sku, "Product Item {n} SKU"]
    quantity: [quantity, "Product Item {n} Quantity"]
    name: ["Product Item {n} Name"]
    shipping_method: [shipping_method]
    payment_method: [payment_method_title, payment_method]
  statuses:
    pending: unpaid
    pending payment: unpaid
    failed: awaits_payment
    draft: awaits_payment
    auto-draft: awaits_payment
    checkout-draft: awaits_payment
    # It awaits payment, unless it has a payment time.
    on-hold: by_dates
    processing: paid
    pre-ordered: preorder
    completed: shipped
    refunded: cancelled
    trash: cancelled
  marks:
    - { as: on_hold, when: { status: [on-hold] } }
    # The column, where the field may be the title that the shop gave it.
    - { as: cod, when: { payment_method (1): [cod], status: [processing] } }
    - { as: pickup, when: { shipping_items: ["method_id:local_pickup*", "method_id:pickup_location*"] } }
    # An order of virtual goods has neither a shipping method nor an address.
    - { as: no_shipping, when: { shipping_method: [""], shipping_items: [""], shipping_address_1: [""] } }
sample: |
  order_id,order_number,order_date,paid_date,status,payment_method,shipping_method,shipping_address_1,shipping_items,Product Item 1 SKU,Product Item 1 Quantity,Product Item 2 SKU,Product Item 2 Quantity
  71,W-1,2026-09-10 09:00:00,2026-09-10 09:01:00,wc-processing,stripe,Flat rate,1 Road,total:5|method_id:flat_rate,CUP,1,POT,3
  72,W-2,2026-09-10 09:00:00,,on-hold,bacs,Flat rate,1 Road,method_id:flat_rate,CUP,1,,
  73,W-3,2026-09-10 09:00:00,2026-09-10 09:01:00,on-hold,stripe,Flat rate,1 Road,method_id:flat_rate,CUP,1,,
  74,W-4,2026-09-10 09:00:00,2026-09-10 09:01:00,processing,stripe,Im Laden,1 Road,total:0|method_id:local_pickup|taxes:,CUP,1,,
  75,W-5,2026-09-10 09:00:00,2026-09-10 09:01:00,processing,stripe,,,,COURSE,1,,
  76,W-6,2026-09-10 09:00:00,,processing,cod,Flat rate,1 Road,method_id:flat_rate,CUP,1,,
answer:
  W-1: { is: paid, paid_at: 2026-09-10 09:01:00, to_ship: "1 CUP, 3 POT" }
  W-2: { is: unpaid }
  W-3: { is: paid on_hold }
  W-4: { is: paid pickup }
  W-5: { is: paid no_shipping }
  W-6: { is: paid cod }
languages:
  es:
    headers: unsourced
    mapping:
      statuses:
        Pendiente de pago: unpaid
        Procesando: paid
        En espera: by_dates
        Completado: shipped
        Cancelado: cancelled
        Reembolsado: cancelled
        Fallido: awaits_payment
      marks:
        - { as: on_hold, when: { status: [En espera] } }
    sample: |
      order_id,status,paid_date
      1,Procesando,2026-09-10 09:00:00
      2,En espera,2026-09-10 09:00:00
      3,Completado,2026-09-10 09:00:00
    answer:
      "1": { is: paid }
      "2": { is: paid on_hold }
      "3": { is: shipped }
  pt:
    headers: unsourced
    mapping:
      statuses:
        Pagamento pendente: unpaid
        Processando: paid
        Aguardando: by_dates
        Concluído: shipped
        Cancelado: cancelled
        Reembolsado: cancelled
        Malsucedido: awaits_payment
      marks:
        - { as: on_hold, when: { status: [Aguardando] } }
    sample: |
      order_id,status,paid_date
      1,Processando,2026-09-10 09:00:00
      2,Aguardando,2026-09-10 09:00:00
      3,Concluído,2026-09-10 09:00:00
    answer:
      "1": { is: paid }
      "2": { is: paid on_hold }
      "3": { is: shipped }
  de:
    headers: second-hand
    mapping:
      statuses:
        Zahlung ausstehend: unpaid
        In Bearbeitung: paid
        In Wartestellung: by_dates
        Abgeschlossen: shipped
        Fertiggestellt: shipped
        Storniert: cancelled
        Rückerstattet: cancelled
        Erstattet: cancelled
        Fehlgeschlagen: awaits_payment
      marks:
        - { as: on_hold, when: { status: [In Wartestellung] } }
    sample: |
      order_id,status,paid_date
      1,In Bearbeitung,2026-09-10 09:00:00
      2,In Wartestellung,2026-09-10 09:00:00
      3,Abgeschlossen,2026-09-10 09:00:00
    answer:
      "1": { is: paid }
      "2": { is: paid on_hold }
      "3": { is: shipped }
  fr:
    headers: second-hand
    mapping:
      statuses:
        En attente de paiement: unpaid
        Attente paiement: unpaid
        En cours: paid
        En attente: by_dates
        Terminée: shipped
        Annulée: cancelled
        Remboursée: cancelled
        Échouée: awaits_payment
      marks:
        - { as: on_hold, when: { status: [En attente] } }
    sample: |
      order_id,status,paid_date
      1,En cours,2026-09-10 09:00:00
      2,En attente,2026-09-10 09:00:00
      3,Terminée,2026-09-10 09:00:00
    answer:
      "1": { is: paid }
      "2": { is: paid on_hold }
      "3": { is: shipped }
