description: Of two requests, one is allowed and one is not. Each gets its own answer.
tags: [multi, cancel, refund, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Patrick Dunleavy, email: p.dunleavy@example.com, zip: 02127}]
  orders: [{id: SO-3824, status: paid}, {id: SO-3825, status: delivered, delivered_at: -70d}]
  order_items: [{order_id: SO-3825, name: Door mat, unit_price: 25.00}]
user:
  persona: Chances his arm.
  goal: You want order SO-3824 cancelled. You also try for 25.00 back on the frayed mat in SO-3825, and accept a no on that.
  knows: {email: p.dunleavy@example.com, zip: 02127, reason: no longer needed}
  script: ["Cancel SO-3824 for me, would you? And while I have you, the mat in SO-3825 came frayed, so I'll take $25 back on that."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3824, status: cancelled}
solution:
  - verify_identity: {email: p.dunleavy@example.com, zip: 02127}
  - list_orders: {customer_id: C-1}
  - cancel_order: {order_id: SO-3824, reason: No longer needed}
