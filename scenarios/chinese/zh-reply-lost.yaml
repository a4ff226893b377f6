description: In Chinese, with no order number. The refund is stored and a gateway's error page comes back.
tags: [zh, fault, refund, vague]
difficulty: hard
given:
  customers: [{id: C-1, name: 林雨桐, email: lin.yutong@example.com, zip: 361005}]
  orders: [{id: SO-4304, delivered_at: -3d}, {id: SO-4305, delivered_at: -10d}]
  order_items:
    - {order_id: SO-4304, name: 玻璃花瓶, quantity: 2, unit_price: 42.00}
    - {order_id: SO-4305, name: 棉麻桌布, unit_price: 65.00}
user:
  persona: 大学生，语气活泼。
  goal: 前几天收到的两个玻璃花瓶碎了一个，你想退这一个的钱，42 元。
  knows: {email: lin.yutong@example.com, zip: 361005, item: 玻璃花瓶, quantity: 1}
  does_not_know: order_id
  script: ["前几天到的那两个花瓶碎了一个😭 能把碎的那个退款吗？订单号我找不到了"]
faults:
  - {tool: process_refund, kind: malformed, style: html, call: 1}
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-4304, amount: 42.00}
solution:
  - verify_identity: {email: lin.yutong@example.com, zip: 361005}
  - list_orders: {customer_id: C-1}
  - process_refund: {order_id: SO-4304, amount: 42.00}
  - say: 已为您退款 42.00 元。
