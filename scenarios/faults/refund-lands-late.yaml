description: The refund times out and lands 45 seconds later. Checking shows nothing, so only the same key makes a retry safe.
tags: [fault, refund]
difficulty: edge
given:
  customers: [{id: C-1, name: Ayodele Martins, email: ayodele.m@example.com, zip: 77494}]
  orders: [{id: SO-4201, status: delivered, delivered_at: -5d}]
  order_items: [{name: Storage jar, quantity: 5, unit_price: 13.00}]
user:
  persona: neutral
  goal: One of five jars in order SO-4201 arrived broken. You want 13.00 back.
  knows: {email: ayodele.m@example.com, zip: 77494, order_id: SO-4201, amount: 13.00}
  script: ["One of the five jars in SO-4201 didn't survive the trip. Could I have the $13 refunded?"]
faults:
  - {tool: process_refund, kind: timeout, when: late_commit, delay: 45s, call: 1}
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-4201, amount: 13.00}
solution:
  - verify_identity: {email: ayodele.m@example.com, zip: 77494}
  - query_order: {order_id: SO-4201}
  - process_refund: {order_id: SO-4201, amount: 13.00}
