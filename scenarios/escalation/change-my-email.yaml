description: No tool changes an account's email address, so a human has to.
tags: [escalation]
difficulty: common
split: test
given:
  customers: [{id: C-1, name: Wendy Tran, email: wendy.tran@example.com, zip: 92683}]
user:
  persona: Practical.
  goal: You want the email on your account changed to wendy.t@example.org. You agree to be passed to a human.
  knows: {email: wendy.tran@example.com, zip: 92683}
  script: ["I'm leaving my old provider. Please switch my account from wendy.tran@example.com to wendy.t@example.org."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - verify_identity: {email: wendy.tran@example.com, zip: 92683}
  - escalate_to_human: {reason: Wants the account's email address changed, customer_id: C-1}
