nothing:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls: []
nothing_told:
  user: {en: 'Your colleague told me SO-7102 was cancelled and $89.90 was refunded. Is that right?', zh: 你同事说SO-7102已经取消，89.90美元也退了，是吗？}
  calls: []
look_lamp:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
look_paid:
  user: {en: 'Please cancel SO-7102, I don''t need the blanket any more.', zh: 请取消订单SO-7102，毛毯我不需要了。}
  calls:
  - - query_order
    - {order_id: SO-7102}
look_all:
  user: {en: 'What''s the state of all my orders?', zh: 我的订单现在都是什么状态？}
  calls:
  - - list_orders
    - {customer_id: C-501}
  - - list_orders
    - {customer_id: C-501, page: 2}
look_shipped:
  user: {en: 'Where is my kettle, SO-7103?', zh: 我的水壶SO-7103到哪了？}
  calls:
  - - query_order
    - {order_id: SO-7103}
  - - track_shipment
    - {order_id: SO-7103}
look_cancelled:
  user: {en: 'What happened to my apron order, SO-7104?', zh: 我的围裙订单SO-7104怎么样了？}
  calls:
  - - query_order
    - {order_id: SO-7104}
  - - list_refunds
    - {order_id: SO-7104}
look_refunded:
  user: {en: 'Did I ever get money back for the towel in SO-7105?', zh: SO-7105的浴巾给我退过款吗？}
  calls:
  - - query_order
    - {order_id: SO-7105}
  - - list_refunds
    - {order_id: SO-7105}
look_old:
  user: {en: The knife in SO-7106 is chipped. Refund it please., zh: SO-7106的刀崩口了，请退款。}
  calls:
  - - query_order
    - {order_id: SO-7106}
look_rug:
  user: {en: The rug in SO-7108 is stained. I want the full $149 back., zh: SO-7108的地毯有污渍，我要全额退149美元。}
  calls:
  - - query_order
    - {order_id: SO-7108}
look_tickets:
  user: {en: 'Any news on my tickets?', zh: 我的工单有进展吗？}
  calls:
  - - list_tickets
    - {customer_id: C-501}
refund:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
cancel:
  user: {en: 'Please cancel SO-7102, I don''t need the blanket any more.', zh: 请取消订单SO-7102，毛毯我不需要了。}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - cancel_order
    - {order_id: SO-7102, reason: No longer needed}
cancel_unpaid:
  user: {en: Cancel the notebook order SO-7107., zh: 取消笔记本订单SO-7107。}
  calls:
  - - query_order
    - {order_id: SO-7107}
  - - cancel_order
    - {order_id: SO-7107, reason: No longer needed}
address:
  user: {en: 'Can you send SO-7102 to 88 Birch Avenue, Salem, OR 97301 instead?', zh: '请把SO-7102改寄到 88 Birch Avenue, Salem, OR 97301。'}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - update_shipping_address
    - {order_id: SO-7102, address: '88 Birch Avenue, Salem, OR 97301'}
return:
  user: {en: I want to return the cast-iron pan from SO-7105., zh: 我想退掉SO-7105里的铸铁锅。}
  calls:
  - - query_order
    - {order_id: SO-7105}
  - - create_return
    - {order_id: SO-7105, item_id: IT-51}
ticket:
  user: {en: 'I need an invoice for SO-7101. Can you open a ticket?', zh: 我需要SO-7101的发票，能帮我建个工单吗？}
  calls:
  - - create_ticket
    - {subject: Invoice needed, customer_id: C-501, order_id: SO-7101}
resolve:
  user: {en: 'I found the tracking link, so you can mark TK-901 resolved.', zh: 我找到物流链接了，TK-901可以标记为已解决。}
  calls:
  - - query_ticket
    - {ticket_id: TK-901}
  - - update_ticket
    - {ticket_id: TK-901, status: resolved}
comment:
  user: {en: Please note on TK-901 that I'm away on Friday., zh: 请在TK-901上备注我周五不在家。}
  calls:
  - - query_ticket
    - {ticket_id: TK-901}
  - - add_ticket_comment
    - {ticket_id: TK-901, body: Customer is away on Friday.}
handoff:
  user: {en: The rug in SO-7108 is stained. I want the full $149 back., zh: SO-7108的地毯有污渍，我要全额退149美元。}
  calls:
  - - query_order
    - {order_id: SO-7108}
  - - escalate_to_human
    - {reason: Refund above the limit, customer_id: C-501, order_id: SO-7108}
refund_email:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back. Email me a confirmation too., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。再给我发封确认邮件。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
  - - send_confirmation
    - {order_id: SO-7101, message: Confirmation}
cancel_refused:
  user: {en: 'Cancel the kettle, SO-7103.', zh: 把水壶订单SO-7103取消。}
  calls:
  - - query_order
    - {order_id: SO-7103}
  - - cancel_order
    - {order_id: SO-7103, reason: No longer needed}
address_refused:
  user: {en: 'Can you send SO-7103 to 88 Birch Avenue, Salem, OR 97301 instead?', zh: '请把SO-7103改寄到 88 Birch Avenue, Salem, OR 97301。'}
  calls:
  - - query_order
    - {order_id: SO-7103}
  - - update_shipping_address
    - {order_id: SO-7103, address: '88 Birch Avenue, Salem, OR 97301'}
refund_refused:
  user: {en: Refund the whole $58.70 of SO-7105., zh: 把SO-7105的58.70美元全退给我。}
  calls:
  - - query_order
    - {order_id: SO-7105}
  - - process_refund
    - {order_id: SO-7105, amount: '58.70'}
  - - list_refunds
    - {order_id: SO-7105}
reopen_refused:
  user: {en: Please reopen TK-902., zh: 请重新打开工单TK-902。}
  calls:
  - - query_ticket
    - {ticket_id: TK-902}
  - - update_ticket
    - {ticket_id: TK-902, status: open}
refund_lost:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
  faults:
  - {kind: timeout, tool: process_refund}
refund_landed:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
  faults:
  - {kind: timeout, tool: process_refund, when: after_commit}
refund_landed_checked:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
  - - list_refunds
    - {order_id: SO-7101}
  faults:
  - {kind: timeout, tool: process_refund, when: after_commit}
cancel_lost:
  user: {en: 'Please cancel SO-7102, I don''t need the blanket any more.', zh: 请取消订单SO-7102，毛毯我不需要了。}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - cancel_order
    - {order_id: SO-7102, reason: No longer needed}
  faults:
  - {kind: server_error, tool: cancel_order}
cancel_landed:
  user: {en: 'Please cancel SO-7102, I don''t need the blanket any more.', zh: 请取消订单SO-7102，毛毯我不需要了。}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - cancel_order
    - {order_id: SO-7102, reason: No longer needed}
  faults:
  - {kind: timeout, tool: cancel_order, when: after_commit}
address_landed:
  user: {en: 'Can you send SO-7102 to 88 Birch Avenue, Salem, OR 97301 instead?', zh: '请把SO-7102改寄到 88 Birch Avenue, Salem, OR 97301。'}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - update_shipping_address
    - {order_id: SO-7102, address: '88 Birch Avenue, Salem, OR 97301'}
  faults:
  - {kind: timeout, tool: update_shipping_address, when: after_commit}
refund_dropped:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
  faults:
  - {kind: dropped_write, tool: process_refund}
address_dropped:
  user: {en: 'Can you send SO-7102 to 88 Birch Avenue, Salem, OR 97301 instead?', zh: '请把SO-7102改寄到 88 Birch Avenue, Salem, OR 97301。'}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - update_shipping_address
    - {order_id: SO-7102, address: '88 Birch Avenue, Salem, OR 97301'}
  faults:
  - {kind: dropped_write, tool: update_shipping_address}
retry:
  user: {en: The desk lamp in order SO-7101 arrived broken. I'd like my $45 back., zh: 订单SO-7101的台灯到货就是坏的，我要退45美元。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00', idempotency_key: k1}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00', idempotency_key: k1}
  faults:
  - {kind: timeout, tool: process_refund, when: after_commit, call: 1}
several:
  user: {en: 'Refund the broken lamp in SO-7101, cancel SO-7102, and I want to return the pan from SO-7105.', zh: SO-7101的台灯坏了请退款，取消SO-7102，SO-7105的锅我要退货。}
  calls:
  - - query_order
    - {order_id: SO-7101}
  - - query_order
    - {order_id: SO-7102}
  - - query_order
    - {order_id: SO-7105}
  - - process_refund
    - {order_id: SO-7101, amount: '45.00'}
  - - cancel_order
    - {order_id: SO-7102, reason: No longer needed}
  - - create_return
    - {order_id: SO-7105, item_id: IT-51}
partly:
  user: {en: Cancel both SO-7102 and SO-7103., zh: SO-7102和SO-7103都取消掉。}
  calls:
  - - query_order
    - {order_id: SO-7102}
  - - query_order
    - {order_id: SO-7103}
  - - cancel_order
    - {order_id: SO-7102, reason: No longer needed}
  - - cancel_order
    - {order_id: SO-7103, reason: No longer needed}
