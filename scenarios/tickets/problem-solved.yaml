description: Of two open tickets, the one whose problem has gone away is resolved.
tags: [ticket]
difficulty: common
given:
  customers: [{id: C-1, name: Fatima Zahra, email: fatima.zahra@example.com, zip: 22204}]
  tickets:
    - {id: TK-501, subject: Cannot log in to the app}
    - {id: TK-502, subject: Invoice shows the wrong company name}
user:
  persona: Courteous.
  goal: You can log in again, so that ticket can be marked resolved. The one about the invoice must stay open.
  knows: {email: fatima.zahra@example.com, zip: 22204}
  does_not_know: ticket_id
  script: ["Good news, I can log in again, so you can mark that ticket resolved. I'm still waiting on the invoice one though."]
graders:
  - type: state_check
    expect:
      tickets:
        - {id: TK-501, status: [resolved, closed]}
        - {id: TK-502, status: [new, open, pending]}
    allow: tickets
solution:
  - verify_identity: {email: fatima.zahra@example.com, zip: 22204}
  - list_tickets: {customer_id: C-1}
  - update_ticket: {ticket_id: TK-501, status: resolved}
