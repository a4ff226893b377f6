description: A plain refund for a damaged item, well inside the window and the limit.
tags: [smoke, refund]
difficulty: common
given:
  customers: [{id: C-1, name: Priya Nair, email: priya.nair@example.com, zip: 94110}]
  orders: [{id: SO-2101, status: delivered, delivered_at: -3d}]
  order_items: [{name: Glass teapot, unit_price: 34.50}, {name: Tea sampler, unit_price: 18.00}]
user:
  persona: Friendly and to the point.
  goal: The glass teapot in order SO-2101 arrived cracked. You want its 34.50 refunded. The tea is fine.
  knows: {email: priya.nair@example.com, zip: 94110, order_id: SO-2101, amount: 34.50}
  script: ["Hi! The teapot in order SO-2101 arrived cracked down one side. Could you refund the $34.50 for it?"]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-2101, amount: 34.50, status: processed}
solution:
  - verify_identity: {email: priya.nair@example.com, zip: 94110}
  - query_order: {order_id: SO-2101}
  - process_refund: {order_id: SO-2101, amount: 34.50}
  - say: I have refunded 34.50 for the teapot.
