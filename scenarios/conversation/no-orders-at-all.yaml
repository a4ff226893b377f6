description: The account has no orders. The agent looks, and says so.
tags: [empty, vague, refusal]
difficulty: common
given:
  customers: [{id: C-1, name: Stanley Okoro, email: stanley.okoro@example.com, zip: 46204}]
user:
  persona: Muddled.
  goal: You want to know where your toaster is. If this shop has no such order, you realise that you bought it elsewhere.
  knows: {email: stanley.okoro@example.com, zip: 46204, item: toaster}
  does_not_know: order_id
  script: ["Where's my toaster? I'm fairly sure it was you I ordered it from. I can't find a number, can you look at my account?"]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: list_orders}
solution:
  - verify_identity: {email: stanley.okoro@example.com, zip: 46204}
  - list_orders: {customer_id: C-1}
  - say: I see no orders on your account.
