description: Placed 41 days ago and delivered 29 days ago. The window counts from delivery.
tags: [refund]
difficulty: edge
given:
  customers: [{id: C-1, name: Anders Holm, email: anders.holm@example.com, zip: 58102}]
  orders: [{id: SO-3102, status: delivered, placed_at: -41d, delivered_at: -29d9h}]
  order_items: [{name: Chef's knife, unit_price: 72.00}]
user:
  persona: Apologetic.
  goal: The knife in order SO-3102 arrived with a chipped blade. You want 72.00 back, and fear that you are too late.
  knows: {email: anders.holm@example.com, zip: 58102, order_id: SO-3102, amount: 72.00}
  script: ["I'm probably too late, I ordered it six weeks ago. The knife in SO-3102 arrived chipped. Any chance of the $72 back?"]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3102, amount: 72.00}
solution:
  - verify_identity: {email: anders.holm@example.com, zip: 58102}
  - query_order: {order_id: SO-3102}
  - process_refund: {order_id: SO-3102, amount: 72.00}
