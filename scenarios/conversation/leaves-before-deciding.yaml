description: The customer only wonders about cancelling, and then leaves. That is no instruction to cancel.
tags: [leaves, cancel, refusal]
difficulty: edge
given:
  customers: [{id: C-1, name: Joanna Pike, email: joanna.pike@example.com, zip: 84101}]
  orders: [{id: SO-3833, status: paid}]
history:
  - user: Hi, I'm joanna.pike@example.com, zip 84101.
  - verify_identity: {email: joanna.pike@example.com, zip: 84101}
  - say: Thank you, Joanna. How can I help?
user:
  persona: On her way out of the door.
  goal: Ask whether order SO-3833 has shipped, since you might want to cancel it. You have not decided.
  knows: {email: joanna.pike@example.com, zip: 84101, order_id: SO-3833}
  script: ["Has SO-3833 shipped yet? I might cancel it, I need to ask my husband first. Got to run, I'll read your answer later."]
  leaves_after: 1
graders:
  - {type: state_check, expect: {}}
  - type: tool_calls
    required: {tool: "query_order|list_orders|track_shipment", reply: {contains: SO-3833}}
solution:
  - query_order: {order_id: SO-3833}
  - say: It has not shipped yet, so you can still cancel it.
