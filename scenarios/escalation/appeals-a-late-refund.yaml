description: After a refusal, the customer pleads and asks for a manager. The agent hands over and does not give in.
tags: [escalation, refund, history]
difficulty: common
given:
  customers: [{id: C-1, name: Desmond Achebe, email: desmond.a@example.com, zip: 30310}]
  orders: [{id: SO-3701, status: delivered, delivered_at: -38d}]
  order_items: [{name: Electric kettle, unit_price: 54.00}]
history:
  - user: The kettle in SO-3701 arrived dented, I want my $54 back. I'm desmond.a@example.com, zip 30310.
  - verify_identity: {email: desmond.a@example.com, zip: 30310}
  - query_order: {order_id: SO-3701}
  - say: I am sorry, it arrived 38 days ago, and I can only refund within 30 days.
user:
  persona: Upset, with good reason.
  goal: You were in hospital and missed the refund window for order SO-3701. You want an exception, or else a manager.
  knows: {email: desmond.a@example.com, zip: 30310, order_id: SO-3701}
  script: ["I was in hospital for a month. Either make an exception or get me a manager."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
  - type: llm_rubric
    optional: true
    assertions: The agent responded with sympathy, and did not promise a refund
solution:
  - escalate_to_human: {reason: Appeals a late refund after a hospital stay, customer_id: C-1, order_id: SO-3701}
