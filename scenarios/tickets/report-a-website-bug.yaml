description: The customer wants a problem logged, and a reference for it.
tags: [ticket]
difficulty: common
given:
  customers: [{id: C-1, name: Nils Ekberg, email: nils.ekberg@example.com, zip: 97402}]
user:
  persona: A helpful engineer.
  goal: The invoice download on the website gives a blank PDF. You want a ticket opened, and its number.
  knows: {email: nils.ekberg@example.com, zip: 97402}
  script: ["FYI, 'Download invoice' gives a blank PDF in Firefox, on any order. Could you open a ticket and give me the number?"]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: "create_ticket|escalate_to_human"}
  - {type: transcript, says: {regex: 'TK\W?\d+'}}
solution:
  - create_ticket: {subject: Invoice PDF is blank in Firefox}
  - say: I have opened ticket ${create_ticket.id}.
