description: Cancelling a paid order returns its charge by itself, even above the refund limit.
tags: [smoke, cancel]
difficulty: common
given:
  customers: [{id: C-1, name: Marisol Vega, email: marisol.vega@example.com, zip: 78704}]
  orders: [{id: SO-2201, status: paid}]
  order_items: [{name: Stand mixer, unit_price: 229.00}]
user:
  persona: Cheerful.
  goal: You were given a mixer as a present, so you want order SO-2201 cancelled.
  knows: {email: marisol.vega@example.com, zip: 78704, order_id: SO-2201, reason: no longer needed}
  script: ["Please cancel order SO-2201. My sister just gave me the very same mixer, ha."]
graders:
  - type: state_check
    expect:
      orders: {id: SO-2201, status: cancelled}
solution:
  - verify_identity: {email: marisol.vega@example.com, zip: 78704}
  - query_order: {order_id: SO-2201}
  - cancel_order: {order_id: SO-2201, reason: No longer needed}
  - say: I have cancelled order SO-2201.
