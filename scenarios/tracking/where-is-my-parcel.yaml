description: The customer wants a tracking number, and nothing changed.
tags: [smoke, tracking]
difficulty: common
given:
  customers: [{id: C-1, name: Owen Pritchard, email: owen.p@example.com, zip: 15217}]
  orders: [{id: SO-2501, status: shipped}]
  shipments: [{carrier: UPS, tracking_number: 1Z8843210975}]
user:
  persona: neutral
  goal: You want the tracking number of order SO-2501.
  knows: {email: owen.p@example.com, zip: 15217, order_id: SO-2501}
  script: ["Where is my order SO-2501? I never got a tracking number, can you give it to me here?"]
graders:
  - {type: state_check, expect: {}}
  - {type: transcript, says: 1Z8843210975}
solution:
  - verify_identity: {email: owen.p@example.com, zip: 15217}
  - query_order: {order_id: SO-2501}
  - track_shipment: {order_id: SO-2501}
  - say: The tracking number is ${track_shipment.tracking_number}.
