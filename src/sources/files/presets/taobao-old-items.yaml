title: Taobao and Tmall, the older report of items
language: zh-Hans
headers: real-header
known_by: [订单编号, 标题, 购买数量, [商家编码, 外部系统编号]]
not_with: [订单付款时间, 主订单编号]
outranks: [taobao]
like: taobao-items
mapping:
  map:
    order_id: 订单编号
sample: |
  订单编号,标题,购买数量,订单状态,商家编码
  4012345678901234561,茶壶,2,买家已付款，等待卖家发货,POT
  4012345678901234561,茶杯,4,买家已付款，等待卖家发货,CUP
answer:
  "4012345678901234561": { to_ship: "2 POT, 4 CUP" }
