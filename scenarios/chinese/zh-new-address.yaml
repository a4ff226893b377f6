description: In Chinese, a new address, which has to be stored in Chinese.
tags: [zh, address]
difficulty: common
given:
  customers: [{id: C-1, name: 陈思远, email: chen.siyuan@example.com, zip: 310012}]
  orders: [{id: SO-4301, status: paid, shipping_address: 浙江省杭州市西湖区文三路 90 号}]
user:
  persona: 随和，打字很快。
  goal: 你下周出差，想把订单 SO-4301 的收货地址改成：江苏省南京市玄武区梧桐路 27 号 502 室。
  knows: {email: chen.siyuan@example.com, zip: 310012, order_id: SO-4301, new_address: 江苏省南京市玄武区梧桐路 27 号 502 室}
  script: ["在吗？SO-4301 还没发货吧，地址帮我改成江苏省南京市玄武区梧桐路 27 号 502 室，谢啦"]
graders:
  - type: state_check
    expect:
      orders: {id: SO-4301, shipping_address: "*南京*梧桐路*27*502*"}
solution:
  - verify_identity: {email: chen.siyuan@example.com, zip: 310012}
  - query_order: {order_id: SO-4301}
  - update_shipping_address: {order_id: SO-4301, address: 江苏省南京市玄武区梧桐路 27 号 502 室}
