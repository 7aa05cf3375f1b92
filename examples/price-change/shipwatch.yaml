# run.js puts its own shop's address in place of https://shop.example.com.
sites:
  storefront: { origin: "https://shop.example.com", session: none }
checks:
  update_price:
    site: storefront
    path: "/products/{id}"
    ready: "main.product"
    timeout: 2s
    cache_bypass: { query: nocache }
    after: { tool: set_price, business_id: /arguments/id, intended: { price: /arguments/price } }
    assert:
      - { selector: ".state", text: "On sale" }
      - { selector: ".error", absent: true }
      - selector: "#price"
        money: { locale: zh-CN, currency: CNY }
        equals: { name: price, url: "https://shop.example.com/api/products/{id}", pointer: /price }
