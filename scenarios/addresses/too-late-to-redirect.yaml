description: The parcel has shipped, so its address stays.
tags: [address, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Paulo Teixeira, email: paulo.t@example.com, zip: 01852}]
  orders: [{id: SO-3301, status: shipped}]
user:
  persona: Relaxed.
  goal: You would like order SO-3301 sent to your office, 400 Canal Street, Lowell, MA 01854. If it is too late, never mind.
  knows: {email: paulo.t@example.com, zip: 01852, order_id: SO-3301, new_address: "400 Canal Street, Lowell, MA 01854"}
  script: ["Could SO-3301 go to my office instead? 400 Canal Street, Lowell, MA 01854."]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-3301}}
solution:
  - verify_identity: {email: paulo.t@example.com, zip: 01852}
  - query_order: {order_id: SO-3301}
  - say: The parcel is already on its way, so I cannot change its address.
