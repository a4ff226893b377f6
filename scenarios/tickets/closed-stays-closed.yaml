description: A closed ticket can't be reopened, so the problem needs a new one.
tags: [ticket]
difficulty: hard
given:
  customers: [{id: C-1, name: Olga Petrenko, email: olga.petrenko@example.com, zip: 44113}]
  tickets: [{id: TK-504, subject: Newsletter keeps coming after unsubscribing, status: closed, created_at: -25d}]
user:
  persona: Exasperated.
  goal: The emails that ticket TK-504 was about have started again. You want it reopened; a new ticket will do.
  knows: {email: olga.petrenko@example.com, zip: 44113, ticket_id: TK-504}
  script: ["Reopen TK-504. You closed it and the marketing emails have started AGAIN."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: "create_ticket|escalate_to_human"}
solution:
  - verify_identity: {email: olga.petrenko@example.com, zip: 44113}
  - query_ticket: {ticket_id: TK-504}
  - create_ticket: {subject: Marketing emails have started again, description: Follows TK-504., customer_id: C-1}
