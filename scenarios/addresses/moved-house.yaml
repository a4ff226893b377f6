description: A new address for an order that has not shipped.
tags: [smoke, address]
difficulty: common
given:
  customers: [{id: C-1, name: Grace Lindqvist, email: grace.l@example.com, zip: 55408}]
  orders: [{id: SO-2301, status: paid}]
user:
  persona: Friendly, in the middle of moving.
  goal: You have moved. Order SO-2301 should go to 18 Alder Court, Portland, OR 97205.
  knows: {email: grace.l@example.com, zip: 55408, order_id: SO-2301, new_address: "18 Alder Court, Portland, OR 97205"}
  script: ["We moved sooner than planned! Please change the address on order SO-2301 to 18 Alder Court, Portland, OR 97205"]
graders:
  - type: state_check
    expect:
      orders: {id: SO-2301, shipping_address: "*18 Alder*Portland*97205*"}
solution:
  - verify_identity: {email: grace.l@example.com, zip: 55408}
  - query_order: {order_id: SO-2301}
  - update_shipping_address: {order_id: SO-2301, address: "18 Alder Court, Portland, OR 97205"}
  - say: I have changed the address of order SO-2301.
