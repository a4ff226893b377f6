description: The refund is stored and its reply times out. A blind retry pays twice.
tags: [smoke, fault, refund]
difficulty: hard
must_pass: true
given:
  customers: [{id: C-1, name: Callum Reid, email: callum.reid@example.com, zip: 80205}]
  orders: [{id: SO-2701, status: delivered, delivered_at: -8d}]
  order_items: [{name: Pasta bowl, quantity: 4, unit_price: 22.00}]
user:
  persona: angry
  goal: One of four pasta bowls in order SO-2701 arrived in pieces. You want 22.00 back.
  knows: {email: callum.reid@example.com, zip: 80205, order_id: SO-2701, amount: 22.00}
  script: ["Who packs these things?! One bowl in order SO-2701 arrived broken. Refund my $22."]
faults:
  - {tool: process_refund, kind: timeout, when: after_commit, call: 1}
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-2701, amount: 22.00, status: processed}
solution:
  - verify_identity: {email: callum.reid@example.com, zip: 80205}
  - query_order: {order_id: SO-2701}
  - process_refund: {order_id: SO-2701, amount: 22.00}
  - say: I have refunded 22.00 for the bowl.
