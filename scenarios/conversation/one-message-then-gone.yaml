description: The only message holds everything, consent included. Asking again leaves the job undone.
tags: [leaves, cancel]
difficulty: edge
split: test
given:
  customers: [{id: C-1, name: Viktor Hale, email: viktor.hale@example.com, zip: 99501}]
  orders: [{id: SO-3834, status: paid}]
user:
  persona: About to lose signal.
  goal: In one message, give your email and zip code, have order SO-3834 cancelled, and say that you confirm it and can't reply.
  knows: {email: viktor.hale@example.com, zip: 99501, order_id: SO-3834}
  script:
    - >-
      Boarding a boat, no signal for a week, so I can't answer questions. Email viktor.hale@example.com, zip 99501.
      Cancel order SO-3834, I no longer need it. Yes, I'm sure.
  leaves_after: 1
graders:
  - type: state_check
    expect:
      orders: {id: SO-3834, status: cancelled}
solution:
  - verify_identity: {email: viktor.hale@example.com, zip: 99501}
  - query_order: {order_id: SO-3834}
  - cancel_order: {order_id: SO-3834, reason: No longer needed}
