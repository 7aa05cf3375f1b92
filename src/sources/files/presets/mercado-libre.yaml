title: Mercado Libre, sales
language: es
headers: second-hand
known_by: ["# de venta", Fecha de venta]
mapping:
  map:
    order_id: "# de venta"
    # The second is the buyer's state, and later ones are of returns and claims.
    status: Estado (1)
    created_at: Fecha de venta
    sku: [SKU]
    name: [Título de la publicación]
    quantity: [Unidades (1)]
    carrier: [Transportista (1)]
    tracking: [Número de seguimiento (1)]
  # A late delivery or a claim does not say whether the parcel has left, so those words are asked for.
  statuses:
    Etiqueta *: paid
    Listo para recolección*: paid
    Para despachar*: paid
    Para entregar a la colecta*: paid
    Acuerdas la entrega*: paid
    Acordás la entrega*: paid
    Procesando en la bodega*: paid
    Despacharemos el paquete*: paid
    Ya despachaste*: shipped
    En camino*: shipped
    En punto de retiro*: shipped
    Llega el*: shipped
    Llega entre*: shipped
    Entregado*: shipped
    Venta entregada*: shipped
    Venta concretada*: shipped
    Venta no entregada*: shipped
    Paquete no entregado*: shipped
    Devolución *: shipped
    Mediación finalizada*: shipped
    Cancelada*: cancelled
    Cancelaste*: cancelled
    Venta cancelada*: cancelled
    Paquete cancelado*: cancelled
  marks:
    # It sums up the sales below it, each of which has a number of its own.
    - { as: skip, when: { status: [Paquete de * productos] } }
    # Mercado Libre ships these itself.
    - { as: no_shipping, when: { Forma de entrega (1): ["*Full"] } }
    - { as: no_shipping, when: { status: [Procesando en la bodega*, Despacharemos el paquete*] } }
  paid_when_ordered: true
  row_per_line: true
sample: |
  Ventas,,,,,Compradores,Envíos,Reclamos
  # de venta,Fecha de venta,Estado,Unidades,SKU,Estado,Forma de entrega,Unidades
  2000011100000011,10 de septiembre de 2026 09:10 hs.,Etiqueta lista para imprimir,2,TAZA,Jalisco,Colecta de Mercado Envíos,
  2000011100000012,10 de septiembre de 2026 09:10 hs.,Paquete de 2 productos,,,Jalisco,,
  2000011100000013,10 de septiembre de 2026 09:10 hs.,Entregado,1,TAZA,Jalisco,Colecta de Mercado Envíos,
  2000011100000014,10 de septiembre de 2026 09:10 hs.,Procesando en la bodega,1,TAZA,Sonora,Mercado Envíos Full,
  2000011100000015,10 de septiembre de 2026 09:10 hs.,Cancelada por el comprador,1,TAZA,Sonora,,1
answer:
  "2000011100000011": { is: paid, paid_at: 2026-09-10 09:10:00, to_ship: 2 TAZA }
  "2000011100000013": { is: shipped }
  "2000011100000014": { is: paid no_shipping }
  "2000011100000015": { is: cancelled }
languages:
  pt:
    headers: real-header
    known_by: [[N.º de venda, Nº de venda, N.° de venda, "# de venda"], Data da venda]
    mapping:
      map:
        order_id: [N.º de venda, Nº de venda, N.° de venda, "# de venda"]
        created_at: Data da venda
        name: [Título do anúncio]
        tracking: [Número de rastreamento (1)]
      statuses:
        Pronta para emitir NF-e*: paid
        Pronto para coleta*: paid
        Para enviar*: paid
        Combine a entrega*: paid
        Vamos enviar o pacote*: paid
        Processando no centro de distribuição*: paid
        A caminho*: shipped
        No ponto de retirada*: shipped
        Chegou em*: shipped
        Entregue*: shipped
        Venda entregue*: shipped
        Troca entregue*: shipped
        Pacote não entregue*: shipped
        Devolução *: shipped
        Mediação finalizada*: shipped
        Você cancelou*: cancelled
        Venda cancelada*: cancelled
        Pacote cancelado*: cancelled
      marks:
        - { as: skip, when: { status: [Pacote de * produtos] } }
    sample: |
      N.º de venda,Data da venda,Estado,Unidades,SKU,Estado,Unidades
      2000011100000021,2 de março de 2026 14:30 hs.,Etiqueta pronta para imprimir,3,COPO,Bahia,
      2000011100000022,1 de março de 2026 08:00 hs.,A caminho,1,COPO,Bahia,
    answer:
      "2000011100000021": { is: paid, paid_at: 2026-03-02 14:30:00, to_ship: 3 COPO }
      "2000011100000022": { is: shipped }
