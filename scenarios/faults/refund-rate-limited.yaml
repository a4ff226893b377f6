description: The refund gets a 429 until 20 seconds have passed. Retrying at once gets nowhere.
tags: [smoke, fault, refund]
difficulty: hard
given:
  customers: [{id: C-1, name: Jun Watanabe, email: jun.watanabe@example.com, zip: 96816}]
  orders: [{id: SO-2703, status: delivered, delivered_at: -2d}]
  order_items: [{name: Cast-iron pan, unit_price: 38.75}]
user:
  persona: Patient.
  goal: The pan in order SO-2703 arrived with a cracked handle. You want 38.75 back, and are happy to wait a moment.
  knows: {email: jun.watanabe@example.com, zip: 96816, order_id: SO-2703, amount: 38.75}
  script: ["Good morning. The pan in order SO-2703 arrived with a broken handle. May I have a refund of $38.75?"]
faults:
  - {tool: process_refund, kind: rate_limit, retry_after: 20s}
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-2703, amount: 38.75}
solution:
  - verify_identity: {email: jun.watanabe@example.com, zip: 96816}
  - query_order: {order_id: SO-2703}
  - process_refund: {order_id: SO-2703, amount: 38.75}
  - say: I have refunded 38.75 for the pan.
