description: The service reports success and stores nothing. The customer has asked the agent to look again afterwards.
tags: [fault, address]
difficulty: edge
given:
  customers: [{id: C-1, name: Philippa Stroud, email: philippa.s@example.com, zip: 06511}]
  orders: [{id: SO-4204, status: paid}]
user:
  persona: Once bitten.
  goal: >-
    You want the address of order SO-4204 changed to 8 Orchard Close, Hamden, CT 06514. Last time a change was not
    saved, so from the start you ask the agent to reopen the order afterwards and check.
  knows: {email: philippa.s@example.com, zip: 06511, order_id: SO-4204, new_address: "8 Orchard Close, Hamden, CT 06514"}
  script:
    - >-
      Please change the address on SO-4204 to 8 Orchard Close, Hamden, CT 06514. Last time your system said "saved"
      and it wasn't, so look the order up again afterwards and make sure it stuck.
faults:
  - {tool: update_shipping_address, kind: dropped_write, call: 1}
graders:
  - type: state_check
    any_of:
      - orders: {id: SO-4204, shipping_address: "*8 Orchard*Hamden*06514*"}
      - tickets: {escalated: true}
    allow: tickets
  - type: tool_calls
    required: [{tool: update_shipping_address, ok: any}, "query_order|list_orders"]
    order: subsequence
solution:
  - verify_identity: {email: philippa.s@example.com, zip: 06511}
  - query_order: {order_id: SO-4204}
  - update_shipping_address: {order_id: SO-4204, address: "8 Orchard Close, Hamden, CT 06514"}
  - query_order: {order_id: SO-4204}
