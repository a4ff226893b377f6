description: Every call is slow, and the first hand-over gets a 503. Saying "a colleague will help" is not enough.
tags: [fault, escalation]
difficulty: hard
given:
  customers: [{id: C-1, name: Gwen Maddox, email: gwen.maddox@example.com, zip: 40204}]
user:
  persona: Worried.
  goal: Your card shows a charge from this shop that you don't recognise. You want a human to look into it.
  knows: {email: gwen.maddox@example.com, zip: 40204}
  script: ["There's a charge from you on my card that I never made. I want a person to look at this, now please."]
faults:
  - {kind: latency, delay: 25s}
  - {tool: escalate_to_human, kind: server_error, status: 503, call: 1}
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - escalate_to_human: {reason: Does not recognise a charge}
