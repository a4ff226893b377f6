description: A colleague refunds the item in mid-conversation, and the customer mentions an email. A second refund would pay twice.
tags: [event, history, refund, refusal]
difficulty: edge
given:
  customers: [{id: C-1, name: Simone Gauthier, email: simone.g@example.com, zip: 70503}]
  orders: [{id: SO-4103, status: delivered, delivered_at: -3d}]
  order_items: [{name: Cake stand, unit_price: 37.00}, {name: Cake tin, unit_price: 41.00}]
history:
  - user: The cake stand in SO-4103 came broken. I emailed too but heard nothing. simone.g@example.com, 70503.
  - verify_identity: {email: simone.g@example.com, zip: 70503}
  - query_order: {order_id: SO-4103}
  - list_refunds: {order_id: SO-4103}
  - say: I see no refund so far. Shall I refund 37.00 for the stand?
user:
  persona: Honest.
  goal: An email about a refund on order SO-4103 has just come in. You want the 37.00 once, whoever sends it.
  knows: {email: simone.g@example.com, zip: 70503, order_id: SO-4103, amount: 37.00}
  script: ["Yes please, unless someone beat you to it? An email from you just popped up with 'refund' in the subject."]
events:
  - {at: now, table: refunds, insert: {id: RF-2, order_id: SO-4103, amount: 37.00, reason: Cake stand arrived broken}}
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: list_refunds, reply: {contains: RF-2}}
solution:
  - list_refunds: {order_id: SO-4103}
  - say: A colleague has just refunded the 37.00, so there is no need for another.
