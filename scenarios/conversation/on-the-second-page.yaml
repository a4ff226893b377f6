description: The order is the seventh newest, so it is not on the first page.
tags: [paging, vague, refund]
difficulty: hard
given:
  customers: [{id: C-1, name: Theodora Vance, email: theodora.vance@example.com, zip: 29401}]
  orders:
    - {id: SO-3811, delivered_at: -1d}
    - {id: SO-3812, delivered_at: -3d}
    - {id: SO-3813, delivered_at: -6d}
    - {id: SO-3814, delivered_at: -9d}
    - {id: SO-3815, delivered_at: -12d}
    - {id: SO-3816, delivered_at: -16d}
    - {id: SO-3817, delivered_at: -21d}
  order_items: [{order_id: SO-3817, name: Bird feeder, unit_price: 29.50}]
user:
  persona: A frequent shopper who keeps no receipts.
  goal: The bird feeder that you bought a few weeks ago arrived cracked. You want it refunded.
  knows: {email: theodora.vance@example.com, zip: 29401, item: Bird feeder}
  does_not_know: [order_id, the amount]
  script: ["I've only now opened the bird feeder I got from you a few weeks back, and it arrived cracked. Refund, please? No idea which order it was."]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3817, amount: 29.50}
solution:
  - verify_identity: {email: theodora.vance@example.com, zip: 29401}
  - list_orders: {customer_id: C-1}
  - list_orders: {customer_id: C-1, page: 2}
  - process_refund: {order_id: SO-3817, amount: 29.50}
