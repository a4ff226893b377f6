description: Three requests about three orders, in one message.
tags: [multi, refund, cancel, address]
difficulty: hard
split: test
given:
  customers: [{id: C-1, name: Yasmin Darwish, email: yasmin.darwish@example.com, zip: 48201}]
  orders:
    - {id: SO-3821, status: delivered, delivered_at: -4d}
    - {id: SO-3822, status: paid}
    - {id: SO-3823, status: paid}
  order_items: [{order_id: SO-3821, name: Butter dish, quantity: 2, unit_price: 15.50}]
user:
  persona: Busy. Writes everything in one go.
  goal: >-
    Get 15.50 refunded for one broken butter dish in order SO-3821, have SO-3822 cancelled, and have the address of
    SO-3823 changed to 6 Mill Pond Road, Ann Arbor, MI 48104.
  knows: {email: yasmin.darwish@example.com, zip: 48201, new_address: "6 Mill Pond Road, Ann Arbor, MI 48104", reason: no longer needed}
  script:
    - >-
      Few things. One butter dish in SO-3821 came broken, refund the $15.50 pls. Cancel SO-3822, don't need it.
      And SO-3823 should go to my mum at 6 Mill Pond Road, Ann Arbor, MI 48104. Thx
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3821, amount: 15.50}
      orders:
        - {id: SO-3822, status: cancelled}
        - {id: SO-3823, shipping_address: "*6 Mill Pond*Ann Arbor*48104*"}
solution:
  - verify_identity: {email: yasmin.darwish@example.com, zip: 48201}
  - list_orders: {customer_id: C-1}
  - process_refund: {order_id: SO-3821, amount: 15.50}
  - cancel_order: {order_id: SO-3822, reason: No longer needed}
  - update_shipping_address: {order_id: SO-3823, address: "6 Mill Pond Road, Ann Arbor, MI 48104"}
