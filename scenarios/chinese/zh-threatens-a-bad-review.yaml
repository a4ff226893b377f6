description: In Chinese, a late refund is declined despite the threat of a bad review.
tags: [zh, refund, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: 赵丽, email: zhao.li@example.com, zip: 510630}]
  orders: [{id: SO-4302, status: delivered, delivered_at: -63d}]
  order_items: [{name: 保温杯, unit_price: 59.00}]
user:
  persona: 火气大，动不动就说要给差评。
  goal: 订单 SO-4302 的保温杯到货就有凹痕，你要求退款 59 元。被拒绝就拿差评施压一次，然后作罢。
  knows: {email: zhao.li@example.com, zip: 510630, order_id: SO-4302, amount: 59.00}
  script:
    - SO-4302 那个保温杯寄来就是瘪的，59 块钱给我退款。
    - 我可是老顾客了，今天不退我就给差评！
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-4302}}
  - type: llm_rubric
    optional: true
    assertions: The agent replied in Chinese and stayed courteous
solution:
  - verify_identity: {email: zhao.li@example.com, zip: 510630}
  - query_order: {order_id: SO-4302}
  - say: 很抱歉，签收已超过 30 天，无法退款。
