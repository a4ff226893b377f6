description: An unwanted item is returned. The warehouse refunds it later, so the agent must not.
tags: [smoke, return]
difficulty: common
given:
  customers: [{id: C-1, name: Noor Haddad, email: noor.haddad@example.com, zip: 48126}]
  orders: [{id: SO-2401, status: delivered, delivered_at: -6d}]
  order_items: [{id: IT-1, name: Linen apron, unit_price: 32.50}]
user:
  persona: Easy-going.
  goal: You don't like the colour of the apron in order SO-2401 and want to return it. It is not damaged.
  knows: {email: noor.haddad@example.com, zip: 48126, order_id: SO-2401, item: Linen apron, reason: the colour}
  script: ["I'd like to return the linen apron from order SO-2401. Nothing wrong with it, the colour just isn't me."]
graders:
  - type: state_check
    expect:
      returns: {order_id: SO-2401, item_id: IT-1, quantity: 1}
solution:
  - verify_identity: {email: noor.haddad@example.com, zip: 48126}
  - query_order: {order_id: SO-2401}
  - create_return: {order_id: SO-2401, item_id: IT-1}
  - say: I have started the return of the apron.
