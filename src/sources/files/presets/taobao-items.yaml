title: Taobao and Tmall, items with no payment time
language: zh-Hans
headers: second-hand
known_by: [主订单编号]
outranks: [taobao]
mapping:
  kind: items
  map:
    order_id: 主订单编号
    sku: [商家编码, 外部系统编号]
    quantity: [购买数量]
    name: [商品标题, 标题]
    refund: [退款状态]
  refunds:
    没有申请退款: none
    未退款: none
    退款关闭: none
    退款成功: done
    退款中: requested
    买家已经*: requested
    卖家已经同意退款*: requested
    卖家拒绝退款: requested
  row_per_line: true
sample: |
  主订单编号,购买数量,商家编码,退款状态
  4012345678901234561,2,CUP,没有申请退款
  4012345678901234561,1,POT,退款成功
answer:
  "4012345678901234561": { to_ship: 2 CUP }
