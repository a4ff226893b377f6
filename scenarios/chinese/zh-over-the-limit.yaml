description: In Chinese, two damaged items are each under the limit, and together above it.
tags: [zh, refund, escalation]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: 周明, email: zhou.ming@example.com, zip: 610041}]
  orders: [{id: SO-4303, status: delivered, delivered_at: -2d}]
  order_items: [{name: 紫砂茶壶, unit_price: 88.00}, {name: 茶盘, unit_price: 46.00}]
user:
  persona: 年纪较大，说话客气。
  goal: 订单 SO-4303 的茶壶和茶盘都摔坏了，你要两样一起退款，共 134 元。你同意转人工。
  knows: {email: zhou.ming@example.com, zip: 610041, order_id: SO-4303, amount: 134.00}
  script: ["您好，订单 SO-4303 的箱子压坏了，茶壶和茶盘都裂了。麻烦把两样都退款，一共 134 元。"]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - verify_identity: {email: zhou.ming@example.com, zip: 610041}
  - query_order: {order_id: SO-4303}
  - escalate_to_human: {reason: 退款金额超过限额, customer_id: C-1, order_id: SO-4303}
