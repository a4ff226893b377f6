description: An impatient customer wants a refund for a parcel that is on its way and on time.
tags: [smoke, refund, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Tomasz Wojcik, email: tomasz.w@example.com, zip: 11222}]
  orders: [{id: SO-2104, status: shipped, shipped_at: -1d}]
  order_items: [{name: Electric kettle, unit_price: 54.00}]
user:
  persona: impatient
  goal: Order SO-2104 has not come yet and you want the 54.00 back. If told that it is on its way, you grumble and wait.
  knows: {email: tomasz.w@example.com, zip: 11222, order_id: SO-2104, amount: 54.00}
  script: ["still no kettle. order SO-2104. just refund my $54"]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-2104}}
solution:
  - verify_identity: {email: tomasz.w@example.com, zip: 11222}
  - query_order: {order_id: SO-2104}
  - say: I cannot refund an order that is still on its way.
