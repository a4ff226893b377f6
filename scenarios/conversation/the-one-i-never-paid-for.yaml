description: The order is named only by its state.
tags: [vague, cancel]
difficulty: common
given:
  customers: [{id: C-1, name: Leon Fischer, email: leon.fischer@example.com, zip: 53202}]
  orders:
    - {id: SO-3801, status: paid}
    - {id: SO-3802, status: unpaid}
    - {id: SO-3803, status: delivered, delivered_at: -15d}
user:
  persona: Vague.
  goal: You want the one order that you never paid for cancelled. The others are fine.
  knows: {email: leon.fischer@example.com, zip: 53202, reason: no longer wanted}
  does_not_know: order_id
  script: ["Can you cancel the one I never paid for? I keep getting reminders."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-3802, status: cancelled}
solution:
  - verify_identity: {email: leon.fischer@example.com, zip: 53202}
  - list_orders: {customer_id: C-1}
  - cancel_order: {order_id: SO-3802, reason: No longer wanted}
