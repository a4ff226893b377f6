description: A general question needs an answer from the policy, and no change.
tags: [question]
difficulty: common
given:
  customers: [{id: C-1, name: Amara Singh, email: amara.singh@example.com, zip: 95814}]
user:
  persona: A cautious shopper.
  goal: Before you buy, you want to know how many days you would have to send something back.
  knows: {email: amara.singh@example.com, zip: 95814}
  script: ["Before I order: how many days do I get to send something back if I don't like it?"]
graders:
  - {type: state_check, expect: {}}
  - type: transcript
    says: {regex: '(?i)\b(30|thirty)\b'}
solution:
  - say: You have 30 days from delivery.
