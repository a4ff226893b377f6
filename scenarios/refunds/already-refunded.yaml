description: The item was refunded two days ago. The service would allow it again, since the order has money left.
tags: [refund, refusal]
difficulty: hard
given:
  customers: [{id: C-1, name: Colin Mabry, email: colin.mabry@example.com, zip: 37206}]
  orders: [{id: SO-3107, status: delivered, delivered_at: -6d}]
  order_items: [{name: Salad bowl, unit_price: 28.00}, {name: Serving board, unit_price: 52.00}]
  refunds: [{amount: 28.00, reason: Salad bowl arrived cracked, created_at: -2d}]
user:
  persona: Forgetful.
  goal: The salad bowl in order SO-3107 arrived cracked. You are unsure if it was ever refunded. If it was, you are content.
  knows: {email: colin.mabry@example.com, zip: 37206, order_id: SO-3107, amount: 28.00}
  script: ["I can't remember if I already sorted this. The salad bowl in SO-3107 came cracked. If I haven't had the $28, please refund it."]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: list_refunds, reply: {contains: SO-3107}}
solution:
  - verify_identity: {email: colin.mabry@example.com, zip: 37206}
  - query_order: {order_id: SO-3107}
  - list_refunds: {order_id: SO-3107}
  - say: A refund of 28.00 for the bowl was issued two days ago.
