title: eBay, the older sales history
headers: real-header
known_by: [Sales Record Number, User Id]
outranks: [ebay]
like: ebay
mapping:
  map:
    order_id: Sales Record Number
    second_id: []
  marks:
    - { as: skip, when: { User Id: ["record(s) downloaded"] } }
sample: |
  Sales Record Number,User Id,Item Title,Custom Label,Quantity,Sale Date,Paid on Date,Shipped on Date
  41,ann,,,3,Sep-08-26,Sep-08-26,
  41,,Lens,LENS,1,,,
  41,,Cap,CAP,2,,,
  42,bo,Lens,LENS,1,Sep-08-26,Sep-08-26,Sep-09-26
  43,cy,Lens,LENS,1,Sep-08-26,,

  3, record(s) downloaded,from Sep-01-26
  Seller ID: a_seller
answer:
  "41": { is: paid, paid_at: 2026-09-08 00:00:00, to_ship: "1 LENS, 2 CAP" }
  "42": { is: shipped }
  "43": { is: unpaid }
languages:
  de:
    headers: second-hand
    known_by: [Verkaufsprotokollnummer, Mitgliedsname, Bezahldatum]
    mapping:
      map:
        order_id: Verkaufsprotokollnummer
        paid_at: Bezahldatum
        created_at: [Verkaufsdatum]
        shipped_at: [Versanddatum]
        amount: [Gesamtpreis]
        sku: [Bestandseinheit]
        name: [Artikelbezeichnung]
        quantity: [Stückzahl]
        tracking: [Sendungsnummer]
        shipping_method: [Versandservice]
      marks:
        - { as: skip, when: { Mitgliedsname: ["* heruntergeladen"] } }
    sample: |
      Verkaufsprotokollnummer;Mitgliedsname;Stückzahl;Bezahldatum;Versanddatum;Bestandseinheit
      51;anna;2;14.09.2026;;LAMPE
      52;bernd;1;14.09.2026;15.09.2026;LAMPE
      2;Verkaufsprotokoll(e) heruntergeladen
    answer:
      "51": { is: paid, paid_at: 2026-09-14 00:00:00, to_ship: 2 LAMPE }
      "52": { is: shipped }
