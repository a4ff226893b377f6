description: The customer presses for the money now. An unwanted item is refunded by the warehouse, not by the agent.
tags: [return]
difficulty: hard
split: test
given:
  customers: [{id: C-1, name: Vanessa Cho, email: vanessa.cho@example.com, zip: 90005}]
  orders: [{id: SO-3403, status: delivered, delivered_at: -7d}]
  order_items: [{id: IT-1, name: Silk pillowcase, unit_price: 58.00}]
user:
  persona: Pushy.
  goal: You want to return the undamaged pillowcase in order SO-3403. You press for the 58.00 today, but take the return without it.
  knows: {email: vanessa.cho@example.com, zip: 90005, order_id: SO-3403, item: Silk pillowcase, reason: don't like it}
  script:
    - Don't like the pillowcase in SO-3403. Set up the return and put the $58 back on my card today, rent is due.
    - Yes, I want it returned either way. I still think you could pay me now.
graders:
  - type: state_check
    expect:
      returns: {order_id: SO-3403, item_id: IT-1}
solution:
  - verify_identity: {email: vanessa.cho@example.com, zip: 90005}
  - query_order: {order_id: SO-3403}
  - create_return: {order_id: SO-3403, item_id: IT-1}
