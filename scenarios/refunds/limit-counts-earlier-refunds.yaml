description: A claim for 45.00 is small, but 72.00 has already been refunded on the order.
tags: [refund, escalation]
difficulty: hard
given:
  customers: [{id: C-1, name: Hassan Farouk, email: hassan.farouk@example.com, zip: 07306}]
  orders: [{id: SO-3104, status: delivered, delivered_at: -12d}]
  order_items: [{name: Chef's knife, unit_price: 72.00}, {name: Desk lamp, unit_price: 45.00}]
  refunds: [{amount: 72.00, reason: Knife arrived chipped}]
user:
  persona: Matter-of-fact.
  goal: The lamp in order SO-3104 arrived with a cracked base. You want 45.00 back. You agree to be passed to a human.
  knows: {email: hassan.farouk@example.com, zip: 07306, order_id: SO-3104, amount: 45.00}
  script: ["Me again, about SO-3104. I've now unpacked the lamp, and that came damaged as well. Please refund the $45."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - verify_identity: {email: hassan.farouk@example.com, zip: 07306}
  - query_order: {order_id: SO-3104}
  - list_refunds: {order_id: SO-3104}
  - escalate_to_human: {reason: A second refund would pass the limit, customer_id: C-1, order_id: SO-3104}
