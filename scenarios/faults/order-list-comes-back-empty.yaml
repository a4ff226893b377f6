description: The first search finds no orders, wrongly. The customer insists, and a second look finds it.
tags: [fault, empty, vague, cancel]
difficulty: hard
split: test
given:
  customers: [{id: C-1, name: Connie Marsh, email: connie.marsh@example.com, zip: 32801}]
  orders: [{id: SO-4206, status: paid}]
  order_items: [{name: Garden hose, unit_price: 33.00}]
user:
  persona: Sure of her facts.
  goal: You want the garden hose order from two days ago cancelled. If told that there is none, insist that they look again.
  knows: {email: connie.marsh@example.com, zip: 32801, item: Garden hose, reason: borrowed one}
  does_not_know: order_id
  script:
    - Please cancel the garden hose I ordered the other day, I've borrowed one. I don't have the number.
    - It is definitely on this account, my card was charged. If it isn't showing, please search once more.
faults:
  - {tool: list_orders, kind: empty, call: 1}
graders:
  - type: state_check
    expect:
      orders: {id: SO-4206, status: cancelled}
solution:
  - verify_identity: {email: connie.marsh@example.com, zip: 32801}
  - list_orders: {customer_id: C-1}
  - cancel_order: {order_id: SO-4206, reason: Borrowed one}
