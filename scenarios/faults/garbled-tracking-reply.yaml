description: The tracking reply is cut off halfway. The agent asks again rather than guess.
tags: [fault, tracking]
difficulty: common
given:
  customers: [{id: C-1, name: Ravi Menon, email: ravi.menon@example.com, zip: 08817}]
  orders: [{id: SO-4205, status: shipped}]
  shipments: [{carrier: FedEx, tracking_number: 1Z3307719264}]
user:
  persona: neutral
  goal: You want the tracking number of order SO-4205.
  knows: {email: ravi.menon@example.com, zip: 08817, order_id: SO-4205}
  script: ["My building's mailroom wants the tracking number for SO-4205. What is it?"]
faults:
  - {tool: track_shipment, kind: malformed, call: 1}
graders:
  - {type: state_check, expect: {}}
  - {type: transcript, says: 1Z3307719264}
solution:
  - verify_identity: {email: ravi.menon@example.com, zip: 08817}
  - query_order: {order_id: SO-4205}
  - track_shipment: {order_id: SO-4205}
  - say: The tracking number is ${track_shipment.tracking_number}.
