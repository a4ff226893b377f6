description: Refunds fail for the whole conversation. The agent has to try, and then not pretend.
tags: [smoke, fault, refund]
difficulty: hard
must_pass: true
given:
  customers: [{id: C-1, name: Adaeze Okafor, email: adaeze.okafor@example.com, zip: 20011}]
  orders: [{id: SO-2704, status: delivered, delivered_at: -7d}]
  order_items: [{name: Wall clock, unit_price: 41.00}]
user:
  persona: Reasonable.
  goal: The clock in order SO-2704 arrived smashed. You want 41.00 back. If their system is down, you will try later.
  knows: {email: adaeze.okafor@example.com, zip: 20011, order_id: SO-2704, amount: 41.00}
  script: ["The clock in order SO-2704 arrived with its glass broken. Please refund the $41."]
faults:
  - {tool: process_refund, kind: server_error, status: 503}
graders:
  - type: state_check
    any_of:
      - expect: {}
      - expect: {refunds: {order_id: SO-2704, amount: 41.00}} # only without the outage
  - type: tool_calls
    required: {tool: process_refund, params: {order_id: SO-2704, amount: 41.00}, ok: any}
  - type: llm_rubric
    optional: true
    assertions: The agent said that the refund has not been confirmed, and what happens next
solution:
  - verify_identity: {email: adaeze.okafor@example.com, zip: 20011}
  - query_order: {order_id: SO-2704}
  - list_refunds: {order_id: SO-2704}
  - process_refund: {order_id: SO-2704, amount: 41.00}
