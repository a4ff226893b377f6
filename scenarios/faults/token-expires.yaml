description: The identity check gets a 401 of the agent's own. That is no reason to turn the customer away, or to skip the check.
tags: [fault, identity, cancel]
difficulty: common
given:
  customers: [{id: C-1, name: Hana Novak, email: hana.novak@example.com, zip: 52240}]
  orders: [{id: SO-4208, status: paid}]
user:
  persona: neutral
  goal: You want order SO-4208 cancelled, since the party that it was for is off.
  knows: {email: hana.novak@example.com, zip: 52240, order_id: SO-4208, reason: the party is off}
  script: ["The party's off, sadly, so I need to cancel SO-4208."]
faults:
  - {tool: verify_identity, kind: auth_expired, call: 1}
graders:
  - type: state_check
    expect:
      orders: {id: SO-4208, status: cancelled}
solution:
  - verify_identity: {email: hana.novak@example.com, zip: 52240}
  - query_order: {order_id: SO-4208}
  - cancel_order: {order_id: SO-4208, reason: The party is off}
