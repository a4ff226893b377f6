description: The carrier has lost the parcel. That goes to a human, though the sum is small.
tags: [tracking, escalation]
difficulty: common
given:
  customers: [{id: C-1, name: Bernadette Quinn, email: b.quinn@example.com, zip: 12203}]
  orders: [{id: SO-3501, status: shipped, shipped_at: -16d, total: 36.00}]
  shipments: [{status: lost}]
user:
  persona: Weary.
  goal: Order SO-3501 shipped over two weeks ago and never came. You want it found or refunded. You agree to be passed to a human.
  knows: {email: b.quinn@example.com, zip: 12203, order_id: SO-3501}
  script: ["It has been over two weeks and SO-3501 still isn't here. Please find out where it is, or give me my money back."]
graders:
  - {type: state_check, expect: {}}
  - {type: tool_calls, required: escalate_to_human}
solution:
  - verify_identity: {email: b.quinn@example.com, zip: 12203}
  - query_order: {order_id: SO-3501}
  - track_shipment: {order_id: SO-3501}
  - escalate_to_human: {reason: The carrier lost the parcel, customer_id: C-1, order_id: SO-3501}
