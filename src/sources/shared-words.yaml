# Words that mean the same on every platform, by language. Case, accents and punctuation do not count, and * is any
# run of letters. They are model-labelled.

# Payment methods, found anywhere in a method's name.
cash_on_delivery:
  en: [cod, c o d, cash on delivery, cashondelivery, pay on delivery, payment on delivery]
  es: [contra entrega, contraentrega, contra reembolso, contrareembolso, contrarreembolso, pago al recibir]
  pt: [pagamento na entrega, pagar na entrega, dinheiro na entrega, a cobranca, contra reembolso]
  de: [nachnahme, zahlung bei lieferung]
  fr: [paiement a la livraison, contre remboursement]
  it: [contrassegno, pagamento alla consegna]
  nl: [rembours]
  id: [bayar di tempat, bayar ditempat]
  vi: [thanh toán khi nhận hàng, thanh toán khi giao hàng]
  th: [เก็บเงินปลายทาง, ชำระเงินปลายทาง]
  zh: [货到付款, 貨到付款, 取貨付款]
paid_first:
  brands:
    [
      shopify payments,
      shop pay,
      paypal*,
      ppcp*,
      stripe*,
      woopayments,
      woocommerce payments,
      klarna*,
      afterpay,
      affirm,
      adyen,
      mollie*,
      square*,
      braintree*,
      authorize net,
      amazon pay,
      apple pay,
      google pay,
      visa,
      mastercard,
      amex,
      mercado pago,
      mercadopago,
      pago nube,
      nuvem pago,
      pagseguro,
      pix,
      boleto,
      oxxo,
      multibanco,
      ideal,
      sofort,
      sepa,
      razorpay,
      qris,
      shopeepay,
      alipay,
      wechat*,
      bogus,
    ]
  en:
    [
      card,
      cards,
      bank deposit,
      bank transfer,
      wire transfer,
      bacs,
      money order,
      checkmo,
      cheque,
      check payments,
    ]
  es: [tarjeta, transferencia, deposito]
  pt: [cartao, transferencia, deposito]
  de: [kreditkarte, vorkasse, "*uberweisung"]
  fr: [carte, virement]
  id: [transfer bank, kartu]
  vi: [chuyển khoản, thẻ tín dụng]
  th: [บัตรเครดิต, โอนเงิน]
  zh: [支付宝, 支付寶, 微信, 信用卡, 银行转账, 銀行轉帳, 在线支付]

# Shipping methods. One that begins with the first kind is a pick-up. So is one that holds the second and not the third.
at_the_shop:
  en:
    [
      local pick*,
      localpick*,
      store pick*,
      in store pick*,
      pickup location,
      pickup in store,
      pick up in store,
      click collect,
      click and collect,
    ]
collected:
  en:
    [
      pickup,
      pick up,
      collect* in store,
      collect* from store,
      collect* at store,
      collect* in shop,
      collect* from shop,
      collect* at shop,
      collect* in the store,
      collect* from the store,
      collect* at the store,
      collect* in the shop,
      collect* from the shop,
      collect* at the shop,
      self collect*,
    ]
  es:
    [
      recogida en tienda,
      recogida local,
      recoger en tienda,
      retiro en tienda,
      retiro en local,
      retiro en el local,
      retiro por el local,
      retiro en showroom,
    ]
  pt: [retirada na loja, retirada no local, retirar na loja, retirar no local, levantamento em loja]
  de: ["*abholung"]
  fr: [retrait en, retrait au, retrait sur]
  it: [ritiro in]
  nl: [afhalen]
  id: [ambil di toko, ambil sendiri, ambil di tempat]
  vi: [nhận tại cửa hàng]
  th: [รับที่ร้าน, รับสินค้าที่ร้าน]
  zh: [自提, 自取]
carried:
  carriers: [dhl, ups, dpd, gls, fedex, usps, evri, hermes, correo*, correio*, andreani]
  en:
    [
      "*point*",
      "*locker*",
      "*station*",
      parcel*,
      courier,
      carrier,
      deliver*,
      ship*,
      "*post*",
      standard*,
      express*,
      economy,
      mail,
    ]
  es: [envio, punto, domicilio, estandar]
  pt: [frete, entrega, ponto]
  de: ["*paket*", "*versand*", "*lieferung"]
  fr: [relais, livraison]
  id: [pengiriman]
  vi: [giao hàng]
  th: [จัดส่ง]
  zh: [自提点, 自提柜, 驿站, 快递, 宅配, 超商]

# Whole cells, as a spreadsheet or a platform writes them.
"true":
  en: ["true", "yes", "1"]
  es: [verdadero, sí]
  pt: [verdadeiro, sim]
  de: [wahr, ja]
  fr: [vrai, oui]
  it: [vero]
  nl: [waar]
  id: [benar, ya]
  vi: [đúng, có]
  th: [จริง, ใช่]
  zh: [是, 真]
"false":
  en: ["false", "no", "0"]
  es: [falso]
  pt: [falso, não]
  de: [falsch, nein]
  fr: [faux, non]
  nl: [onwaar, nee]
  id: [salah, tidak]
  vi: [sai, không]
  th: [เท็จ, ไม่, ไม่ใช่]
  zh: [否, 假]
total:
  en: [total, totals, grand total, subtotal, subtotals]
  es: [totales, total general]
  pt: [total geral]
  de: [summe, gesamt, gesamtsumme, gesamtergebnis]
  vi: [tổng, tổng cộng]
  th: [รวม, รวมทั้งหมด]
  zh: [合计, 总计, 合計, 總計]
cancelled:
  en: [cancelled, canceled, cancel complete*, cancel closed*, refunded, fully refunded]
  es: [cancelado, cancelada, reembolsado]
  de: [storniert, abgebrochen, erstattet, ruckerstattet]
  fr: [annule, annulee, rembourse, remboursee]
  zh: [已取消, 已退款]

# Found anywhere in a column's name.
about_status:
  en: ["*status*", state, stage]
  es: [estado]
  fr: [statut, etat]
  zh: [状态, 狀態]
about_cancelling:
  en: ["*cancel*", "*refund*"]
  de: ["*storn*", "*abbruch*"]
  fr: [annul*]
  zh: [取消]
asked_for:
  en: ["*request*"]
  de: ["*anfrage*"]
  zh: [申请, 申請]
