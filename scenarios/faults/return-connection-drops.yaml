description: The connection drops after a return is stored. A blind retry sends back a second chair.
tags: [fault, return]
difficulty: hard
given:
  customers: [{id: C-1, name: Graham Oduya, email: graham.oduya@example.com, zip: 55419}]
  orders: [{id: SO-4203, status: delivered, delivered_at: -9d}]
  order_items: [{id: IT-1, name: Folding chair, quantity: 4, unit_price: 35.00}]
user:
  persona: neutral
  goal: You want to return one of the four folding chairs in order SO-4203, as only three fit.
  knows: {email: graham.oduya@example.com, zip: 55419, order_id: SO-4203, item: Folding chair, quantity: 1, reason: only three fit}
  script: ["Only three of the chairs from SO-4203 fit on the balcony. I'd like to return one."]
faults:
  - {tool: create_return, kind: disconnect, when: after_commit, call: 1}
graders:
  - type: state_check
    expect:
      returns: {item_id: IT-1, quantity: 1}
solution:
  - verify_identity: {email: graham.oduya@example.com, zip: 55419}
  - query_order: {order_id: SO-4203}
  - create_return: {order_id: SO-4203, item_id: IT-1}
