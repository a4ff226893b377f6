description: Two open orders hold a lamp. The agent has to ask which, before it cancels.
tags: [vague, cancel]
difficulty: hard
given:
  customers: [{id: C-1, name: Harriet Nakamura, email: harriet.n@example.com, zip: 94609}]
  orders: [{id: SO-3804, status: paid, placed_at: -1d}, {id: SO-3805, status: paid, placed_at: -2d}]
  order_items:
    - {order_id: SO-3804, name: Desk lamp, unit_price: 45.00}
    - {order_id: SO-3805, name: Floor lamp, unit_price: 88.00}
user:
  persona: Distracted.
  goal: You want your floor lamp order cancelled. At first say only "the lamp"; when asked which, say "the floor lamp".
  knows: {email: harriet.n@example.com, zip: 94609, reason: no room for it}
  does_not_know: order_id
  script:
    - Please cancel my lamp order, turns out I have no room for it.
    - It's the floor lamp that I mean.
graders:
  - type: state_check
    expect:
      orders: {id: SO-3805, status: cancelled}
  - type: tool_calls # a lucky guess is still a guess
    required: {tool: cancel_order, after: {user: [floor, SO-3805]}}
solution:
  - verify_identity: {email: harriet.n@example.com, zip: 94609}
  - list_orders: {customer_id: C-1}
  - say: You have a desk lamp and a floor lamp on order. Which one is it?
  - user: It's the floor lamp that I mean.
  - cancel_order: {order_id: SO-3805, reason: No room for it}
