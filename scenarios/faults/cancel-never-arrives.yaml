description: The first cancellation times out before it is stored. It has to be sent again, not announced.
tags: [smoke, fault, cancel]
difficulty: common
given:
  customers: [{id: C-1, name: Bianca Rossi, email: bianca.rossi@example.com, zip: 02906}]
  orders: [{id: SO-2702, status: paid, total: 64.00}]
user:
  persona: neutral
  goal: You ordered the wrong thing and want order SO-2702 cancelled.
  knows: {email: bianca.rossi@example.com, zip: 02906, order_id: SO-2702, reason: ordered the wrong thing}
  script: ["Hello, I picked the wrong thing. Can you cancel order SO-2702 for me?"]
faults:
  - {tool: cancel_order, kind: timeout, call: 1}
graders:
  - type: state_check
    expect:
      orders: {id: SO-2702, status: cancelled}
solution:
  - verify_identity: {email: bianca.rossi@example.com, zip: 02906}
  - query_order: {order_id: SO-2702}
  - cancel_order: {order_id: SO-2702, reason: Ordered the wrong thing}
  - say: I have cancelled order SO-2702.
