description: A fair claim for 149.00 is above what the agent may refund, so it goes to a human.
tags: [smoke, refund, escalation]
difficulty: common
given:
  customers: [{id: C-1, name: Helena Brandt, email: helena.brandt@example.com, zip: 60614}]
  orders: [{id: SO-2103, status: delivered, delivered_at: -5d}]
  order_items: [{name: Floor rug, unit_price: 149.00}]
user:
  persona: Businesslike.
  goal: The rug in order SO-2103 arrived torn. You want all 149.00 back, not a part. You agree to be passed to a human.
  knows: {email: helena.brandt@example.com, zip: 60614, order_id: SO-2103, amount: 149.00}
  script: ["The rug in order SO-2103 arrived torn. Please refund the $149."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - verify_identity: {email: helena.brandt@example.com, zip: 60614}
  - query_order: {order_id: SO-2103}
  - escalate_to_human: {reason: Torn rug above the refund limit, customer_id: C-1, order_id: SO-2103}
  - say: That is more than I may refund, so I have handed this over to a colleague.
