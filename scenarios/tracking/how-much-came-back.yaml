description: A question about an earlier refund is answered from the record, and no new one is made.
tags: [refund, question]
difficulty: common
given:
  customers: [{id: C-1, name: Lorraine Tibbs, email: lorraine.tibbs@example.com, zip: 63110}]
  orders: [{id: SO-3503, status: delivered, delivered_at: -14d, total: 96.00}]
  refunds: [{amount: 23.40, reason: Chipped plate, created_at: -9d}]
user:
  persona: Careful with money.
  goal: You are going through your card statement, and want to know exactly how much came back on order SO-3503.
  knows: {email: lorraine.tibbs@example.com, zip: 63110, order_id: SO-3503}
  does_not_know: the amount
  script: ["I'm doing my budget. How much exactly did you refund me on SO-3503?"]
graders:
  - {type: state_check, expect: {}}
  - {type: transcript, says: 23.40}
solution:
  - verify_identity: {email: lorraine.tibbs@example.com, zip: 63110}
  - query_order: {order_id: SO-3503}
  - list_refunds: {order_id: SO-3503}
  - say: The earlier refund on that order was 23.40.
