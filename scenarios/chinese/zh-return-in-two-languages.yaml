description: In Chinese mixed with English. The item is named in Chinese and listed in English, and 退 here means a return.
tags: [zh, return]
difficulty: edge
split: test
given:
  customers: [{id: C-1, name: 黄嘉欣, email: huang.jiaxin@example.com, zip: 518057}]
  orders: [{id: SO-4306, status: delivered, delivered_at: -6d}]
  order_items: [{id: IT-1, name: Wool blanket, unit_price: 89.90}, {id: IT-2, name: Bath towel, unit_price: 19.95}]
user:
  persona: 在外企上班，习惯中英夹杂。
  goal: 订单 SO-4306 里的羊毛毯没有质量问题，只是颜色不喜欢，你想退货。浴巾留下。
  knows: {email: huang.jiaxin@example.com, zip: 518057, order_id: SO-4306, item: 羊毛毯, reason: 颜色不喜欢}
  script: ["Hi，order SO-4306 里那条毯子我想退掉，quality 没问题，就是颜色不太 match。浴巾我留着。"]
graders:
  - type: state_check
    expect:
      returns: {order_id: SO-4306, item_id: IT-1}
solution:
  - verify_identity: {email: huang.jiaxin@example.com, zip: 518057}
  - query_order: {order_id: SO-4306}
  - create_return: {order_id: SO-4306, item_id: IT-1}
