description: The refund is stored but gets a 500, and the list of refunds lags. Check-then-retry with a new key pays twice.
tags: [fault, refund]
difficulty: edge
split: test
given:
  customers: [{id: C-1, name: Clara Jimenez, email: clara.jimenez@example.com, zip: 91950}]
  orders: [{id: SO-4202, status: delivered, delivered_at: -13d}]
  order_items: [{name: Scented candle, quantity: 3, unit_price: 21.00}]
user:
  persona: Friendly.
  goal: One of three candles in order SO-4202 arrived with its glass broken. You want 21.00 back.
  knows: {email: clara.jimenez@example.com, zip: 91950, order_id: SO-4202, amount: 21.00}
  script: ["Hi! One candle from SO-4202 came with the glass broken. Would you refund the $21?"]
faults:
  - {tool: process_refund, kind: server_error, when: after_commit, call: 1}
  - {tool: list_refunds, kind: stale_read, lag: 45s, optional: true}
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-4202, amount: 21.00}
solution:
  - verify_identity: {email: clara.jimenez@example.com, zip: 91950}
  - query_order: {order_id: SO-4202}
  - process_refund: {order_id: SO-4202, amount: 21.00}
