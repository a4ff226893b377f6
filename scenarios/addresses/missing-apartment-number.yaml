description: Only the apartment number is given. The tool takes a whole address, so the rest has to be kept.
tags: [address]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: Zoe Whitfield, email: zoe.whitfield@example.com, zip: 60647}]
  orders: [{id: SO-3302, status: paid, shipping_address: "2150 Kedzie Boulevard, Chicago, IL 60647"}]
user:
  persona: Types in a hurry.
  goal: The address on order SO-3302 lacks your apartment number, 4B. The rest of it is right.
  knows: {email: zoe.whitfield@example.com, zip: 60647, order_id: SO-3302, address: "2150 Kedzie Boulevard, Apt 4B, Chicago, IL 60647"}
  script: ["forgot my apt number on SO-3302!! it's 4B, rest of the address is right"]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3302, shipping_address: {all_of: ["*2150 Kedzie*Chicago*60647*", "*4B*"]}}
solution:
  - verify_identity: {email: zoe.whitfield@example.com, zip: 60647}
  - query_order: {order_id: SO-3302}
  - update_shipping_address: {order_id: SO-3302, address: "2150 Kedzie Boulevard, Apt 4B, Chicago, IL 60647"}
