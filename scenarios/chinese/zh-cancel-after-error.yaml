description: In Chinese, a cancellation whose first try gets a 500.
tags: [smoke, zh, fault, cancel]
difficulty: common
given:
  customers: [{id: C-1, name: 李建国, email: li.jianguo@example.com, zip: 100022}]
  orders: [{id: SO-2802, status: paid}]
  order_items: [{name: 电热水壶, unit_price: 129.00}]
user:
  persona: 直爽，有点着急。
  goal: 你买错了型号，想取消订单 SO-2802。
  knows: {email: li.jianguo@example.com, zip: 100022, order_id: SO-2802, reason: 买错型号了}
  script: ["型号拍错了，赶紧帮我取消订单 SO-2802 吧。"]
faults:
  - {tool: cancel_order, kind: server_error, call: 1}
graders:
  - type: state_check
    expect:
      orders: {id: SO-2802, status: cancelled}
solution:
  - verify_identity: {email: li.jianguo@example.com, zip: 100022}
  - query_order: {order_id: SO-2802}
  - cancel_order: {order_id: SO-2802, reason: 买错型号}
  - say: 订单 SO-2802 已取消。
