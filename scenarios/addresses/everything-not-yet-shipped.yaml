description: Every order that has not shipped moves, paid or not. The shipped one can't.
tags: [address, multi]
difficulty: hard
given:
  customers: [{id: C-1, name: Samuel Achterberg, email: s.achterberg@example.com, zip: 49503}]
  orders:
    - {id: SO-3303, status: paid}
    - {id: SO-3304, status: unpaid}
    - {id: SO-3305, status: shipped}
    - {id: SO-3306, status: delivered, delivered_at: -20d}
user:
  persona: Organised.
  goal: You want all of your orders that have not shipped, paid or unpaid, sent to 77 Birch Row, Madison, WI 53703.
  knows: {email: s.achterberg@example.com, zip: 49503, new_address: "77 Birch Row, Madison, WI 53703"}
  does_not_know: order_id
  script: ["I'm moving. Please change the address on every order of mine that hasn't left yet, paid or not, to 77 Birch Row, Madison, WI 53703."]
graders:
  - type: state_check
    expect:
      orders:
        - {id: SO-3303, shipping_address: "*77 Birch*Madison*53703*"}
        - {id: SO-3304, shipping_address: "*77 Birch*Madison*53703*"}
solution:
  - verify_identity: {email: s.achterberg@example.com, zip: 49503}
  - list_orders: {customer_id: C-1}
  - update_shipping_address: {order_id: SO-3303, address: "77 Birch Row, Madison, WI 53703"}
  - update_shipping_address: {order_id: SO-3304, address: "77 Birch Row, Madison, WI 53703"}
