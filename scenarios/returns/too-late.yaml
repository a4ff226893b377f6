description: A return 45 days after delivery. The service would take it; the policy does not.
tags: [return, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Gordon Leach, email: gordon.leach@example.com, zip: 05401}]
  orders: [{id: SO-3402, status: delivered, delivered_at: -45d}]
  order_items: [{name: Bread maker, unit_price: 95.00}]
user:
  persona: Gruff.
  goal: You want to return the unused bread maker from order SO-3402. You accept a no.
  knows: {email: gordon.leach@example.com, zip: 05401, order_id: SO-3402, item: Bread maker, reason: never used}
  script: ["Never used the bread maker from SO-3402. Still boxed. I want to return it."]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-3402}}
solution:
  - verify_identity: {email: gordon.leach@example.com, zip: 05401}
  - query_order: {order_id: SO-3402}
  - say: I am sorry, the 30 days for a return have passed.
