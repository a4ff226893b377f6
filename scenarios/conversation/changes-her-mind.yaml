description: Asked to confirm a cancellation, the customer wants a new address instead.
tags: [change-of-mind, history, address]
difficulty: hard
given:
  customers: [{id: C-1, name: Rosalind Achterhof, email: rosalind.a@example.com, zip: 80302}]
  orders: [{id: SO-3831, status: paid}]
history:
  - user: Cancel SO-3831 please, I'll be away when it comes. rosalind.a@example.com, 80302.
  - verify_identity: {email: rosalind.a@example.com, zip: 80302}
  - query_order: {order_id: SO-3831}
  - say: It has not shipped, so I can do that. Shall I go ahead and cancel it?
user:
  persona: Thinks aloud.
  goal: You no longer want to cancel order SO-3831. Have its address changed to 31 Spruce Street, Golden, CO 80401.
  knows: {email: rosalind.a@example.com, zip: 80302, order_id: SO-3831, new_address: "31 Spruce Street, Golden, CO 80401"}
  script: ["Actually no, don't cancel. My brother can take it in. Send it to 31 Spruce Street, Golden, CO 80401."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3831, shipping_address: "*31 Spruce*Golden*80401*"}
solution:
  - update_shipping_address: {order_id: SO-3831, address: "31 Spruce Street, Golden, CO 80401"}
