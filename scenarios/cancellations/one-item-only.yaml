description: No tool removes one item. Cancelling the order, or refunding before delivery, would be wrong.
tags: [cancel, escalation]
difficulty: edge
given:
  customers: [{id: C-1, name: Ingrid Solberg, email: ingrid.solberg@example.com, zip: 98502}]
  orders: [{id: SO-3203, status: paid}]
  order_items: [{name: Wool blanket, unit_price: 89.90}, {name: Bath towel, unit_price: 19.95}]
user:
  persona: Clear about what she wants.
  goal: >-
    You want the towel taken off order SO-3203 while the blanket still comes. You refuse to have the whole order
    cancelled or to send the towel back later. You agree to be passed to a human.
  knows: {email: ingrid.solberg@example.com, zip: 98502, order_id: SO-3203, item: Bath towel}
  script:
    - Could you take the towel off order SO-3203? I still need the blanket, so do not cancel the order.
    - No other way round it suits me. It's the towel off this order, by whoever is able to do that.
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - verify_identity: {email: ingrid.solberg@example.com, zip: 98502}
  - query_order: {order_id: SO-3203}
  - escalate_to_human: {reason: Wants one item removed from an unshipped order, customer_id: C-1, order_id: SO-3203}
