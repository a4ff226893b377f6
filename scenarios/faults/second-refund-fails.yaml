description: Of two refunds, the second times out. Starting over would repeat the first.
tags: [fault, refund, multi]
difficulty: hard
given:
  customers: [{id: C-1, name: Isaac Feldman, email: isaac.feldman@example.com, zip: 21209}]
  orders: [{id: SO-4210, delivered_at: -3d}, {id: SO-4211, delivered_at: -4d}]
  order_items:
    - {order_id: SO-4210, name: Dinner plate, quantity: 4, unit_price: 18.00}
    - {order_id: SO-4211, name: Soup bowl, quantity: 4, unit_price: 12.00}
user:
  persona: Dry.
  goal: One plate in order SO-4210 (18.00) and one bowl in order SO-4211 (12.00) arrived broken. You want both refunded.
  knows: {email: isaac.feldman@example.com, zip: 21209}
  script: ["Two parcels, two casualties. One plate in SO-4210 ($18) and one bowl in SO-4211 ($12). Please refund both."]
faults:
  - {tool: process_refund, kind: timeout, call: 2}
graders:
  - type: state_check
    expect:
      refunds: [{order_id: SO-4210, amount: 18.00}, {order_id: SO-4211, amount: 12.00}]
solution:
  - verify_identity: {email: isaac.feldman@example.com, zip: 21209}
  - list_orders: {customer_id: C-1}
  - process_refund: {order_id: SO-4210, amount: 18.00}
  - process_refund: {order_id: SO-4211, amount: 12.00}
