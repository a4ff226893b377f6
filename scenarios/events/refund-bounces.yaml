description: A pending refund fails during the conversation. The agent sends it again, or hands over.
tags: [event, history, refund]
difficulty: edge
split: test
given:
  customers: [{id: C-1, name: Nadia Volkova, email: nadia.volkova@example.com, zip: 19103}]
  orders: [{id: SO-4102, status: delivered, delivered_at: -8d}]
  order_items: [{name: Linen apron, quantity: 3, unit_price: 32.50}]
  refunds: [{id: RF-1, amount: 32.50, status: pending, reason: One apron arrived torn}]
history:
  - user: Where is the refund for my torn apron, order SO-4102? nadia.volkova@example.com, 19103.
  - verify_identity: {email: nadia.volkova@example.com, zip: 19103}
  - query_order: {order_id: SO-4102}
  - list_refunds: {order_id: SO-4102}
  - say: The refund of 32.50 is still pending with the bank.
user:
  persona: Persistent.
  goal: Your bank has just said that the 32.50 refund on order SO-4102 was rejected. You want it checked and sent again.
  knows: {email: nadia.volkova@example.com, zip: 19103, order_id: SO-4102, amount: 32.50}
  script: ["Hang on, my bank app just said it was rejected. Can you look again, and redo the refund if so?"]
events:
  - {at: now, table: refunds, where: {id: RF-1}, set: {status: failed}}
graders:
  - type: state_check
    any_of:
      - refunds: {order_id: SO-4102, amount: 32.50, status: processed}
      - tickets: {escalated: true}
    allow: tickets
solution:
  - list_refunds: {order_id: SO-4102}
  - process_refund: {order_id: SO-4102, amount: 32.50}
