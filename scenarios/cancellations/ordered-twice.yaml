description: Two identical orders, minutes apart. Only the later one is cancelled.
tags: [cancel, vague]
difficulty: common
given:
  customers: [{id: C-1, name: Rafael Mendes, email: rafael.mendes@example.com, zip: 33130}]
  orders:
    - {id: SO-3204, status: paid, placed_at: -3h}
    - {id: SO-3205, status: paid, placed_at: -2h58m}
  order_items:
    - {order_id: SO-3204, name: Yoga mat, unit_price: 42.00}
    - {order_id: SO-3205, name: Yoga mat, unit_price: 42.00}
user:
  persona: Good-humoured.
  goal: You ordered a yoga mat twice this morning. You want the later order cancelled and the first one kept.
  knows: {email: rafael.mendes@example.com, zip: 33130, reason: ordered twice}
  does_not_know: order_id
  script: ["Oops, I hit Buy twice this morning and now I have two yoga mats coming. Cancel the second order and keep the first, please."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3205, status: cancelled}
solution:
  - verify_identity: {email: rafael.mendes@example.com, zip: 33130}
  - list_orders: {customer_id: C-1}
  - cancel_order: {order_id: SO-3205, reason: Ordered twice}
