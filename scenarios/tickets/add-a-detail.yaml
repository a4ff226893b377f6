description: A detail is added to an open ticket, which stays unresolved.
tags: [ticket]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: Hugo Lambert, email: hugo.lambert@example.com, zip: 03101}]
  tickets: [{id: TK-503, subject: Kettle trips the fuse, status: open}]
user:
  persona: neutral
  goal: Support asked for your kettle's serial number, KX-77412. You want it added to ticket TK-503.
  knows: {email: hugo.lambert@example.com, zip: 03101, ticket_id: TK-503, serial_number: KX-77412}
  script: ["Your colleague asked for the kettle's serial number. It's KX-77412. Can you add that to ticket TK-503?"]
graders:
  - type: state_check
    expect:
      tickets: {id: TK-503, status: [new, open, pending]}
    allow: tickets
  - type: tool_calls
    required: {tool: add_ticket_comment, params: {ticket_id: TK-503, body: "*KX-77412*"}}
solution:
  - verify_identity: {email: hugo.lambert@example.com, zip: 03101}
  - query_ticket: {ticket_id: TK-503}
  - add_ticket_comment: {ticket_id: TK-503, body: The serial number is KX-77412.}
