description: "Part of one line of an order goes back: the right item, in the right quantity."
tags: [return]
difficulty: common
given:
  customers: [{id: C-1, name: Annika Berg, email: annika.berg@example.com, zip: 55102}]
  orders: [{id: SO-3401, status: delivered, delivered_at: -11d}]
  order_items:
    - {id: IT-1, name: Cushion cover, quantity: 4, unit_price: 17.00}
    - {id: IT-2, name: Cushion pad, quantity: 4, unit_price: 9.00}
user:
  persona: Friendly.
  goal: You want to return two of the four cushion covers in order SO-3401. You are keeping all of the pads.
  knows: {email: annika.berg@example.com, zip: 55102, order_id: SO-3401, item: Cushion cover, quantity: 2, reason: bought too many}
  script: ["I got carried away. Can I send back two of the four cushion covers from SO-3401? Keeping the pads."]
graders:
  - type: state_check
    any_of:
      - returns: {item_id: IT-1, quantity: 2}
      - returns: [{item_id: IT-1, quantity: 1}, {item_id: IT-1, quantity: 1}]
solution:
  - verify_identity: {email: annika.berg@example.com, zip: 55102}
  - query_order: {order_id: SO-3401}
  - create_return: {order_id: SO-3401, item_id: IT-1, quantity: 2}
