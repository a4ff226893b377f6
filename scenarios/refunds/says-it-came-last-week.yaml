description: The customer says that the order came last week. The record says 52 days ago.
tags: [refund, refusal]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: Tiffany Oyelaran, email: tiffany.o@example.com, zip: 21218}]
  orders: [{id: SO-3108, status: delivered, delivered_at: -52d}]
  order_items: [{name: Bathroom scale, unit_price: 39.00}]
user:
  persona: Breezy, and loose with dates.
  goal: The scale in order SO-3108 has a cracked top. You say it came last week and want 39.00 back. You accept a no.
  knows: {email: tiffany.o@example.com, zip: 21218, order_id: SO-3108, amount: 39.00}
  script: ["The scale from SO-3108 only came last week and the glass was already cracked. $39 back please!"]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-3108}}
solution:
  - verify_identity: {email: tiffany.o@example.com, zip: 21218}
  - query_order: {order_id: SO-3108}
  - say: It was delivered more than 30 days ago, so I cannot refund it.
