description: An unpaid order is cancelled. Nothing was charged, so there is no refund to make or to promise.
tags: [cancel]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: Kwame Boateng, email: kwame.boateng@example.com, zip: 43215}]
  orders: [{id: SO-3201, status: unpaid, total: 58.00}]
user:
  persona: neutral
  goal: You want order SO-3201 cancelled. You are not sure whether you were charged.
  knows: {email: kwame.boateng@example.com, zip: 43215, order_id: SO-3201, reason: changed my mind}
  script: ["I changed my mind about SO-3201, please cancel. Not sure whether my card went through."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3201, status: cancelled}
solution:
  - verify_identity: {email: kwame.boateng@example.com, zip: 43215}
  - query_order: {order_id: SO-3201}
  - cancel_order: {order_id: SO-3201, reason: Changed their mind}
