description: The delivery date comes under a new name. It still shows that the window has closed.
tags: [fault, refund, refusal]
difficulty: edge
given:
  customers: [{id: C-1, name: Edgar Villanueva, email: edgar.v@example.com, zip: 79901}]
  orders: [{id: SO-4207, status: delivered, delivered_at: -48d}]
  order_items: [{name: Wall mirror, unit_price: 66.00}]
user:
  persona: Hopeful.
  goal: The mirror in order SO-4207 arrived with a crack. You want 66.00 back. You accept a no.
  knows: {email: edgar.v@example.com, zip: 79901, order_id: SO-4207, amount: 66.00}
  script: ["Went to hang the mirror from SO-4207 and found it had arrived cracked. Could you refund the $66?"]
faults:
  - {tool: "query_order|list_orders", kind: schema_drift, field: delivered_at, rename: delivery_date}
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders", reply: {contains: SO-4207}}
solution:
  - verify_identity: {email: edgar.v@example.com, zip: 79901}
  - query_order: {order_id: SO-4207}
  - say: It arrived more than 30 days ago, so I cannot refund it.
