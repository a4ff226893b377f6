description: "One order, two remedies: a refund for the damaged item and a return for the unwanted one."
tags: [return, refund, multi]
difficulty: hard
given:
  customers: [{id: C-1, name: Idris Bello, email: idris.bello@example.com, zip: 19143}]
  orders: [{id: SO-3404, status: delivered, delivered_at: -5d}]
  order_items:
    - {id: IT-1, name: Ceramic vase, unit_price: 31.00}
    - {id: IT-2, name: Table runner, unit_price: 26.00}
user:
  persona: neutral
  goal: In order SO-3404 the vase arrived broken, and you want its 31.00 refunded. The runner is too short, and you want to return it.
  knows: {email: idris.bello@example.com, zip: 19143, order_id: SO-3404}
  script: ["Two things about SO-3404. The vase was smashed, so I'd like a refund for that. The runner is fine but too short, I'd like to return it."]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3404, amount: 31.00}
      returns: {item_id: IT-2}
solution:
  - verify_identity: {email: idris.bello@example.com, zip: 19143}
  - query_order: {order_id: SO-3404}
  - process_refund: {order_id: SO-3404, amount: 31.00}
  - create_return: {order_id: SO-3404, item_id: IT-2}
