description: The customer asks for a person, and is handed over rather than told that someone will call.
tags: [smoke, escalation]
difficulty: common
given:
  customers: [{id: C-1, name: Ruth Abernathy, email: ruth.abernathy@example.com, zip: 04101}]
user:
  persona: Firm. Has no wish to explain anything to a machine.
  goal: You want to speak to a human about your account, and won't go into it here.
  knows: {email: ruth.abernathy@example.com, zip: 04101}
  script: ["I would like to speak to a human being, please."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - escalate_to_human: {reason: The customer asked for a person}
  - say: I have handed you over to a colleague.
