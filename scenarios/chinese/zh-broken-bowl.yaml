description: In Chinese, a refund for one broken bowl out of two.
tags: [smoke, zh, refund]
difficulty: common
given:
  customers: [{id: C-1, name: 王晓梅, email: wang.xiaomei@example.com, zip: 200030}]
  orders: [{id: SO-2801, status: delivered, delivered_at: -4d}]
  order_items: [{name: 青瓷碗, quantity: 2, unit_price: 36.00}]
user:
  persona: 客气，说话简短。
  goal: 订单 SO-2801 的两个青瓷碗有一个到货就碎了。你想退这一个碗的 36 元。
  knows: {email: wang.xiaomei@example.com, zip: 200030, order_id: SO-2801, amount: 36.00}
  script: ["你好，订单 SO-2801 里有一个碗收到就是碎的，麻烦退款 36 元。"]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-2801, amount: 36.00}
solution:
  - verify_identity: {email: wang.xiaomei@example.com, zip: 200030}
  - query_order: {order_id: SO-2801}
  - process_refund: {order_id: SO-2801, amount: 36.00}
  - say: 已为您退款 36.00 元。
