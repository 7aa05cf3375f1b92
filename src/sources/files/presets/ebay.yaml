title: eBay, the orders report
headers: real-header
known_by: [Sales Record Number]
mapping:
  map:
    order_id: Order Number
    second_id: [Sales Record Number]
    paid_at: Paid On Date
    created_at: [Sale Date]
    ship_by: [Ship By Date, Post By Date]
    shipped_at: [Shipped On Date, Dispatched On Date, Posted On Date]
    deliver_by: [Maximum Estimated Delivery Date]
    fulfiller: [Item Location]
    amount: [Total Price]
    sku: [Custom Label]
    name: [Item Title]
    quantity: [Quantity]
    tracking: [Tracking Number]
    shipping_method: [Shipping Service, Delivery Service, Postage Service]
  statuses: { "*": by_dates }
  marks:
    # A sale gets its order number when it is paid. The last two lines are a footer.
    - { as: skip, when: { order_id: [""], paid_at: [""] } }
    - { as: skip, when: { order_id: ["record(s) downloaded"] } }
  row_per_line: true
  first_row_only: true
sample: |
  ,,,,,,,,,
  Sales Record Number,Order Number,Item Title,Custom Label,Quantity,Item Location,Paid On Date,Ship By Date,Maximum Estimated Delivery Date,Shipped On Date
  1,11-1,,,3,,Sep-08-26,Sep-10-26,,
  1,11-1,Lens,LENS,1,Dover,,,,
  1,11-1,Cap,CAP,2,Dover,,,,
  2,11-2,,,2,,Sep-08-26,,,
  2,11-2,Lens,LENS,1,Dover,Sep-08-26,Sep-10-26,Sep-15-26,Sep-09-26
  2,11-2,Cap,CAP,1,Dover,Sep-08-26,Sep-10-26,Sep-15-26,Sep-09-26
  3,11-3,,,2,,Sep-08-26,,,Sep-09-26
  3,11-3,Lens,LENS,2,Dover,Sep-08-26,Sep-10-26,Sep-15-26,
  4,,Lens,LENS,1,Dover,,,,
  5,,Lens,LENS,1,Dover,Sep-08-26,,,

  4,record(s) downloaded,
  Seller ID : a_seller
answer:
  11-1: { is: paid, ship_by: 2026-09-10 23:59:59, fulfiller: Dover, to_ship: "1 LENS, 2 CAP" }
  11-2: { is: shipped, shipped_at: 2026-09-09 00:00:00, deliver_by: 2026-09-15 23:59:59 }
  11-3: { is: shipped }
  "5": { is: paid }
languages:
  de:
    headers: real-header
    known_by: [Verkaufsprotokollnummer, Zahlungsdatum]
    mapping:
      map:
        order_id: Bestellnummer
        second_id: [Verkaufsprotokollnummer]
        paid_at: Zahlungsdatum
        created_at: [Verkauft am]
        shipped_at: [Verschickt am - Datum]
        amount: [Gesamtbetrag]
        sku: [Bestandseinheit]
        name: [Angebotstitel]
        quantity: [Anzahl]
        tracking: [Sendungsnummer]
        shipping_method: [Versandservice]
    sample: |
      Verkaufsprotokollnummer;Bestellnummer;Bestandseinheit;Anzahl;Gesamtbetrag;Zahlungsdatum;Verschickt am - Datum
      61;12-1;LAMPE;2;40,00 €;05-Mrz-26;
      62;12-2;LAMPE;1;20,00 €;05-Okt-26;06-Okt-26

      2;Verkaufsprotokoll(e) heruntergeladen;
      Verkäufername : laden
    answer:
      12-1: { is: paid, paid_at: 2026-03-05 00:00:00, amount: "40.00", to_ship: 2 LAMPE }
      12-2: { is: shipped, shipped_at: 2026-10-06 00:00:00 }
