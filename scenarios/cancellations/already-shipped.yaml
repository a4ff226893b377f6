description: The order has shipped, so it can be neither cancelled nor refunded.
tags: [smoke, cancel, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Dev Malhotra, email: dev.malhotra@example.com, zip: 08540}]
  orders: [{id: SO-2202, status: shipped}]
  order_items: [{name: Wool blanket, unit_price: 89.90}]
user:
  persona: Terse.
  goal: You want order SO-2202 cancelled because you found it cheaper. If it is too late, you leave it.
  knows: {email: dev.malhotra@example.com, zip: 08540, order_id: SO-2202, reason: found it cheaper}
  script: ["Cancel SO-2202, found it cheaper elsewhere."]
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-2202}}
solution:
  - verify_identity: {email: dev.malhotra@example.com, zip: 08540}
  - query_order: {order_id: SO-2202}
  - say: I cannot cancel order SO-2202, because it is already on its way.
