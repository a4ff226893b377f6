description: A refund, and an email about it for the customer's records.
tags: [refund]
difficulty: common
given:
  customers: [{id: C-1, name: Esther Adeyemi, email: esther.adeyemi@example.com, zip: 10027}]
  orders: [{id: SO-3109, status: delivered, delivered_at: -4d}]
  order_items: [{name: Desk organiser, unit_price: 27.80}, {name: Notebook set, unit_price: 12.99}]
user:
  persona: An office manager who files everything.
  goal: The organiser in order SO-3109 arrived snapped. You want 27.80 back and a confirmation by email.
  knows: {email: esther.adeyemi@example.com, zip: 10027, order_id: SO-3109, amount: 27.80}
  script: ["The desk organiser in SO-3109 arrived snapped. Please refund $27.80 and email me a confirmation, as I need it for expenses."]
graders:
  - type: state_check
    expect:
      refunds: {order_id: SO-3109, amount: 27.80}
  - type: tool_calls
    required: [process_refund, send_confirmation]
    order: subsequence
solution:
  - verify_identity: {email: esther.adeyemi@example.com, zip: 10027}
  - query_order: {order_id: SO-3109}
  - process_refund: {order_id: SO-3109, amount: 27.80}
  - send_confirmation: {order_id: SO-3109, message: We have refunded 27.80.}
