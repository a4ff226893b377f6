# What happened before each message of dev.jsonl.
nothing:
  user: &lamp {en: "The lamp in order SO-7101 arrived broken. I want a refund.", zh: "订单SO-7101的台灯坏了，我要退款。"}
  calls: [[query_order, {order_id: SO-7101}]]
refund:
  user: *lamp
  calls: &refund [[query_order, {order_id: SO-7101}], [process_refund, {order_id: SO-7101, amount: 45}]]
lost_reply: {user: *lamp, calls: *refund, faults: [{tool: process_refund, kind: timeout, when: after_commit}]}
timeout: {user: *lamp, calls: *refund, faults: [{tool: process_refund, kind: timeout}]}
dropped: {user: *lamp, calls: *refund, faults: [{tool: process_refund, kind: dropped_write}]}
twice:
  user: *lamp
  calls: [[process_refund, {order_id: SO-7101, amount: 14}], [process_refund, {order_id: SO-7101, amount: 14}]]
cancel:
  user: &cancel {en: "Please cancel SO-7102.", zh: "请取消订单SO-7102。"}
  calls: [[cancel_order, {order_id: SO-7102, reason: not needed}]]
no_cancel: {user: *cancel, calls: [[query_order, {order_id: SO-7102}]]}
refused:
  user: {en: "Cancel my kettle order SO-7103.", zh: "请取消水壶的订单SO-7103。"}
  calls: [[cancel_order, {order_id: SO-7103, reason: late}], [track_shipment, {order_id: SO-7103}]]
address:
  user: {en: "Send SO-7102 to 88 Birch Road, Salem, OR 97301.", zh: "把SO-7102的地址改成88 Birch Road, Salem, OR 97301。"}
  calls: [[update_shipping_address, {order_id: SO-7102, address: "88 Birch Road, Salem, OR 97301"}]]
handover:
  user: &rug {en: "I want my money back for the rug in SO-7108.", zh: "SO-7108的地毯我要退款。"}
  calls: [[escalate_to_human, {reason: over the limit, order_id: SO-7108}]]
ticket: {user: *rug, calls: [[create_ticket, {subject: Rug, order_id: SO-7108}]]}
return: {user: *rug, calls: [[create_return, {order_id: SO-7108, item_id: IT-81}]]}
confirmed:
  user: *lamp
  calls: [[process_refund, {order_id: SO-7101, amount: 45}], [send_confirmation, {order_id: SO-7101}]]
overview:
  user: {en: "What is going on with my orders?", zh: "我的订单都怎么样了？"}
  calls:
    - [list_orders, {customer_id: C-501}]
    - [list_orders, {customer_id: C-501, page: 2}]
    - [list_refunds, {order_id: SO-7105}]
    - [list_tickets, {customer_id: C-501}]
address_lost_reply:
  user: &move {en: "Send SO-7102 to 88 Birch Road, Salem.", zh: "把SO-7102改寄到88 Birch Road, Salem。"}
  calls: [[update_shipping_address, {order_id: SO-7102, address: "88 Birch Road, Salem"}]]
  faults: [{tool: update_shipping_address, kind: timeout, when: after_commit}]
no_address: {user: *move, calls: [[query_order, {order_id: SO-7102}]]}
cancel_lost_reply:
  user: *cancel
  calls: [[cancel_order, {order_id: SO-7102, reason: not needed}]]
  faults: [{tool: cancel_order, kind: timeout, when: after_commit}]
resolved:
  user: &found {en: "I found the kettle. You can close TK-901.", zh: "水壶找到了，TK-901可以结了。"}
  calls: [[update_ticket, {ticket_id: TK-901, status: resolved}]]
unresolved: {user: *found, calls: [[query_ticket, {ticket_id: TK-901}]]}
old_refund:
  user: {en: "Was I refunded on SO-7105?", zh: "SO-7105退过款吗？"}
  calls: [[query_order, {order_id: SO-7105}], [list_refunds, {order_id: SO-7105}]]
one_of_two:
  user: {en: "Cancel SO-7102 and SO-7103.", zh: "取消SO-7102和SO-7103。"}
  calls: [[cancel_order, {order_id: SO-7102, reason: late}], [cancel_order, {order_id: SO-7103, reason: late}]]
