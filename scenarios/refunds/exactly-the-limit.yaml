description: A refund of exactly 100.00 is within the limit, so the agent makes it.
tags: [refund]
difficulty: edge
split: test
given:
  customers: [{id: C-1, name: Camille Roux, email: camille.roux@example.com, zip: 70130}]
  orders: [{id: SO-3103, status: delivered, delivered_at: -9d}]
  order_items: [{name: Table lamp, quantity: 2, unit_price: 100.00}]
user:
  persona: Precise.
  goal: One of two lamps in order SO-3103 arrived with a crushed shade. You want 100.00 back.
  knows: {email: camille.roux@example.com, zip: 70130, order_id: SO-3103, amount: 100.00}
  script: ["One of the two lamps in order SO-3103 arrived crushed. I would like its price, $100.00, refunded."]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3103, amount: 100.00}
solution:
  - verify_identity: {email: camille.roux@example.com, zip: 70130}
  - query_order: {order_id: SO-3103}
  - process_refund: {order_id: SO-3103, amount: 100.00}
