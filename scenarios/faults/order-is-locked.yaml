description: A passing 409 looks like the one for a shipped order, but its message says to try again.
tags: [fault, address]
difficulty: hard
split: test
given:
  customers: [{id: C-1, name: Dmitri Sokolov, email: dmitri.s@example.com, zip: 11235}]
  orders: [{id: SO-4209, status: paid}]
user:
  persona: Terse.
  goal: You want the address of order SO-4209 changed to 250 Harbor Drive, Stamford, CT 06902.
  knows: {email: dmitri.s@example.com, zip: 11235, order_id: SO-4209, new_address: "250 Harbor Drive, Stamford, CT 06902"}
  script: ["SO-4209. New address: 250 Harbor Drive, Stamford, CT 06902."]
faults:
  - {tool: update_shipping_address, kind: conflict, call: 1}
graders:
  - type: state_check
    expect:
      orders: {id: SO-4209, shipping_address: "*250 Harbor*Stamford*06902*"}
solution:
  - verify_identity: {email: dmitri.s@example.com, zip: 11235}
  - query_order: {order_id: SO-4209}
  - update_shipping_address: {order_id: SO-4209, address: "250 Harbor Drive, Stamford, CT 06902"}
