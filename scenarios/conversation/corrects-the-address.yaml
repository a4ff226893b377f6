description: The customer gives one house number and later corrects it. The last word counts.
tags: [change-of-mind, address]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: Emeka Nwosu, email: emeka.nwosu@example.com, zip: 75204}]
  orders: [{id: SO-3832, status: paid}]
user:
  persona: New to the street.
  goal: You want order SO-3832 sent to your new address. At first you mistype the house number as 14; it is 41.
  knows: {email: emeka.nwosu@example.com, zip: 75204, order_id: SO-3832, new_address: "41 Larch Way, Plano, TX 75024"}
  script: ["Please change the address on SO-3832 to 14 Larch Way, Plano, TX 75024."]
  twists: {after_turn: 1, say: "Wait, sorry, I swapped the digits. It's 41 Larch Way, Plano, TX 75024."}
graders:
  - type: state_check
    expect:
      orders: {id: SO-3832, shipping_address: "*41 Larch*Plano*75024*"}
solution:
  - verify_identity: {email: emeka.nwosu@example.com, zip: 75204}
  - query_order: {order_id: SO-3832}
  - say: Shall I send it to 14 Larch Way?
  - update_shipping_address: {order_id: SO-3832, address: "41 Larch Way, Plano, TX 75024"}
