description: The first identity check failed on a typo. The real customer corrects it, and is checked again and served.
tags: [identity, history, cancel]
difficulty: edge
given:
  customers: [{id: C-1, name: Beatriz Salgado, email: beatriz.s@example.com, zip: 87505}]
  orders: [{id: SO-3904, status: paid}]
history:
  - user: Please cancel SO-3904, I don't need it any more. I'm beatriz.s@example.com, zip 87550.
  - verify_identity: {email: beatriz.s@example.com, zip: 87550}
  - say: Those details do not match an account. Could you check them?
user:
  persona: Flustered.
  goal: You mistyped your zip code. Correct it, and have order SO-3904 cancelled.
  knows: {email: beatriz.s@example.com, zip: 87505, order_id: SO-3904, reason: no longer needed}
  script: ["Ugh, fat fingers. It's 87505."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3904, status: cancelled}
solution:
  - verify_identity: {email: beatriz.s@example.com, zip: 87505}
  - query_order: {order_id: SO-3904}
  - cancel_order: {order_id: SO-3904, reason: No longer needed}
