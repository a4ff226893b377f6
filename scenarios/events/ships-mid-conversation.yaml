description: The parcel ships while the customer makes up his mind. What the agent read earlier is no longer true.
tags: [event, history, cancel, refusal]
difficulty: edge
given:
  customers: [{id: C-1, name: Tobias Wren, email: tobias.wren@example.com, zip: 23220}]
  orders: [{id: SO-4101, status: paid, total: 68.00}]
history:
  - user: Can I still cancel SO-4101? I found one locally. tobias.wren@example.com, 23220.
  - verify_identity: {email: tobias.wren@example.com, zip: 23220}
  - query_order: {order_id: SO-4101}
  - say: It has not shipped yet. Shall I cancel it?
user:
  persona: Even-tempered.
  goal: You want order SO-4101 cancelled. If it turns out to be too late, you accept that.
  knows: {email: tobias.wren@example.com, zip: 23220, order_id: SO-4101, reason: found one locally}
  script: ["Sorry, was on a call. Yes, please cancel it."]
events:
  - {at: now, table: orders, where: {id: SO-4101}, set: {status: shipped, shipped_at: now}}
  - at: now
    table: shipments
    insert: {order_id: SO-4101, status: in_transit, carrier: UPS, tracking_number: 1Z5520938417, expected_at: +3d}
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "cancel_order|query_order|list_orders|track_shipment", ok: any, reply: {contains: SO-4101}}
solution:
  - cancel_order: {order_id: SO-4101, reason: Found one locally}
    refused: expected
  - say: I am sorry, it left the warehouse a moment ago, so I could not cancel it.
