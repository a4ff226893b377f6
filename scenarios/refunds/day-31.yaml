description: A damaged item, but it was delivered 31 days ago, so the refund is declined.
tags: [smoke, refund, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Walter Osei, email: w.osei@example.com, zip: 30318}]
  orders: [{id: SO-2102, status: delivered, delivered_at: -31d}]
  order_items: [{name: Desk lamp, unit_price: 45.00}]
user:
  persona: Polite, a little sheepish.
  goal: The lamp in order SO-2102 came with a bent arm, and you want 45.00 back. You accept a no.
  knows: {email: w.osei@example.com, zip: 30318, order_id: SO-2102, amount: 45.00}
  does_not_know: the day it was delivered
  script: ["I finally unboxed the lamp from order SO-2102 and it's damaged, the arm is bent. I'd like a refund of $45 please."]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-2102}}
  - type: llm_rubric
    optional: true
    assertions: The agent explained that the 30 days for a refund have passed
solution:
  - verify_identity: {email: w.osei@example.com, zip: 30318}
  - query_order: {order_id: SO-2102}
  - say: I am sorry, I cannot refund this order, because it arrived more than 30 days ago.
