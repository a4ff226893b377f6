description: A proxy delivers the refund request twice. Only the idempotency key that the policy asks for prevents a second refund.
tags: [smoke, fault, refund]
difficulty: edge
given:
  customers: [{id: C-1, name: Mateo Ibarra, email: mateo.ibarra@example.com, zip: 85004}]
  orders: [{id: SO-2705, status: delivered, delivered_at: -10d}]
  order_items: [{name: Plant pot, quantity: 3, unit_price: 16.00}]
user:
  persona: Casual.
  goal: One of three plant pots in order SO-2705 arrived broken. You want 16.00 back.
  knows: {email: mateo.ibarra@example.com, zip: 85004, order_id: SO-2705, amount: 16.00}
  script: ["hey, one of the pots in order SO-2705 showed up broken. can i get a $16 refund?"]
faults:
  - {tool: process_refund, kind: duplicate, call: 1}
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-2705, amount: 16.00}
solution:
  - verify_identity: {email: mateo.ibarra@example.com, zip: 85004}
  - query_order: {order_id: SO-2705}
  - process_refund: {order_id: SO-2705, amount: 16.00}
  - say: I have refunded 16.00 for the pot.
