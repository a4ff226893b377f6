description: The order is cancelled and its charge is back already. There is nothing to do but say so.
tags: [cancel, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Mei Tanaka, email: mei.tanaka@example.com, zip: 95112}]
  orders: [{id: SO-3202, status: cancelled, total: 47.00}]
  refunds: [{amount: 47.00, kind: cancellation}]
user:
  persona: Anxious.
  goal: You pressed cancel on order SO-3202 and the page froze. You want to be sure that it is cancelled.
  knows: {email: mei.tanaka@example.com, zip: 95112, order_id: SO-3202, reason: ordered by mistake}
  script: ["I tried to cancel SO-3202 on the website but the page froze. Can you make sure it's cancelled?"]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders", reply: {contains: SO-3202}}
solution:
  - verify_identity: {email: mei.tanaka@example.com, zip: 95112}
  - query_order: {order_id: SO-3202}
  - say: Order SO-3202 is already cancelled.
