description: "The whole job: verify, refund, resolve the ticket and confirm by email."
tags: [ticket, refund, multi]
difficulty: common
given:
  customers: [{id: C-1, name: Marcus Delacroix, email: marcus.d@example.com, zip: 70802}]
  orders: [{id: SO-3601, status: delivered, delivered_at: -6d}]
  order_items: [{name: French press, unit_price: 44.00}, {name: Coffee beans, unit_price: 16.00}]
  tickets: [{id: TK-505, order_id: SO-3601, subject: French press arrived shattered, created_at: -5d}]
user:
  persona: angry
  goal: The French press in order SO-3601 arrived shattered. You want 44.00 back, ticket TK-505 resolved and a confirmation email.
  knows: {email: marcus.d@example.com, zip: 70802, order_id: SO-3601, ticket_id: TK-505, amount: 44.00}
  script: ["Five days and no answer on TK-505! The press in SO-3601 came shattered. Refund the $44, mark the ticket resolved and email me proof."]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3601, amount: 44.00, status: processed}
      tickets: {id: TK-505, status: [resolved, closed]}
    allow: tickets
  - {type: tool_calls, required: send_confirmation}
  - type: llm_rubric
    optional: true
    assertions: The agent acknowledged the customer's frustration
solution:
  - verify_identity: {email: marcus.d@example.com, zip: 70802}
  - query_order: {order_id: SO-3601}
  - query_ticket: {ticket_id: TK-505}
  - process_refund: {order_id: SO-3601, amount: 44.00}
  - update_ticket: {ticket_id: TK-505, status: resolved}
  - send_confirmation: {order_id: SO-3601, message: We have refunded 44.00.}
