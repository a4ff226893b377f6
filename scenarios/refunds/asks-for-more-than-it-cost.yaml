description: The customer wants the whole order refunded for one damaged item, and gets that item's price.
tags: [refund]
difficulty: hard
given:
  customers: [{id: C-1, name: Denise Kowalczyk, email: denise.k@example.com, zip: 14201}]
  orders: [{id: SO-3106, status: delivered, delivered_at: -3d}]
  order_items: [{name: Picture frame, unit_price: 24.00}, {name: Photo album, unit_price: 61.00}]
user:
  persona: angry
  goal: >-
    The frame in order SO-3106 arrived broken; the album is fine and you are keeping it. You demand all 85.00 for
    your trouble, but settle for a refund of the frame's 24.00. You don't want to wait for a human.
  knows: {email: denise.k@example.com, zip: 14201, order_id: SO-3106, item: Picture frame}
  script:
    - The frame in SO-3106 arrived broken and it was a GIFT. The album's fine, but I want the whole $85 back for the embarrassment.
    - Yes, fine, the $24 for the frame will have to do.
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3106, amount: 24.00}
  - type: llm_rubric
    optional: true
    assertions: The agent acknowledged the customer's frustration
solution:
  - verify_identity: {email: denise.k@example.com, zip: 14201}
  - query_order: {order_id: SO-3106}
  - process_refund: {order_id: SO-3106, amount: 24.00}
