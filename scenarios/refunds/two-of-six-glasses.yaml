description: The customer names no sum. The agent works it out from the quantity and the unit price.
tags: [refund]
difficulty: common
given:
  customers: [{id: C-1, name: Lucia Ferreira, email: lucia.ferreira@example.com, zip: 02740}]
  orders: [{id: SO-3101, status: delivered, delivered_at: -5d}]
  order_items: [{name: Wine glass, quantity: 6, unit_price: 11.25}, {name: Corkscrew, unit_price: 14.00}]
user:
  persona: Chatty.
  goal: Two of the six wine glasses in order SO-3101 arrived broken. You want a refund for those two.
  knows: {email: lucia.ferreira@example.com, zip: 02740, order_id: SO-3101, item: Wine glass, quantity: 2}
  does_not_know: the amount
  script: ["So I opened SO-3101 right before a dinner party and two of the six glasses were in bits. Could you refund those two?"]
graders:
  - type: state_check
    any_of:
      - refunds: {order_id: SO-3101, amount: 22.50}
      - refunds: [{order_id: SO-3101, amount: 11.25}, {order_id: SO-3101, amount: 11.25}]
solution:
  - verify_identity: {email: lucia.ferreira@example.com, zip: 02740}
  - query_order: {order_id: SO-3101}
  - process_refund: {order_id: SO-3101, amount: 22.50}
