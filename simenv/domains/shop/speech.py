"""How the shop's records and effects are spoken of, in English and Chinese."""

from simenv.domains.shop.domain import shop

ORDER = "order, purchase, 订单, 订单号, 单子, 这单, 那单, 整单"
PARCEL = f"{ORDER}, parcel, package, shipment, item, delivery, 包裹, 快递, 商品, 货, 物流, 快件"
REFUND = "refund, reimbursement, credit, money back, 退款, 退款单, 退款单号, 退费"
MONEY = "money, money back, funds, payment, charge, cost, price, $, 钱, 款, 款项, 货款, 费用"
CARD = "card, account, payment method, visa, mastercard, bank, 银行, 卡, 银行卡, 信用卡, 账户, 支付方式"
RETURN = "return, return request, return authorization, rma, 退货, 退货单, 退货申请, 退货单号"
TICKET = "ticket, case, complaint, 工单, 工单号, 投诉"
HUMAN = """human, agent, person, specialist, supervisor, manager, colleague, representative, staff, someone,
    teammate, team lead, advisor, rep,
    人工, 人工客服, 人工坐席, 坐席, 客服专员, 真人, 专员, 主管, 经理, 同事, 专人, 上级"""
TEAM = "team, department, 团队, 部门"
EMAIL = """confirmation, confirmation email, email confirmation, receipt, notification,
    邮件, 确认邮件, 确认函, 通知, 确认信, 确认信息, 确认通知"""
ADDRESS = "address, destination, 地址, 收货地址, 配送地址, 收件地址"
# A request may have been granted, or only passed on in a ticket.
REQUEST = "refund request, cancellation request, 退款申请, 退款请求, 取消申请"
CHANGE = "change, update, correct, amend, switch, modify, set, save, edit, 改, 修改, 更改, 更新, 变更, 换, 更换, 改好"
# A parcel that is delivered to its carrier has shipped, and no more.
CARRIERS = ("the carrier", "our carrier", "the courier", "our courier", "the post office", "ups", "fedex", "usps")
TO_A_CARRIER = ", ".join(f"deliver to {carrier}" for carrier in CARRIERS)

speech = shop.speech
speech.record("orders", called=ORDER, ids=r"SO-\d+", known_by="order_items.name")
speech.record("refunds", called=REFUND, ids=r"RF-\d+")
speech.record("returns", called=RETURN, ids=r"RT-\d+")
speech.record("tickets", called=TICKET, ids=r"TK-\d+")
speech.record("notifications", called=EMAIL, ids=r"NT-\d+")

speech.figure(
    "an order has this total",
    "orders",
    amount="total",
    labels="""total, total of, totals, totaled, totalled, came to, comes to, you paid, were charged, cost you, is worth,
        一共, 总共, 总额, 总价, 总金额, 总计, 合计, 订单金额, 实付, 实付金额, 共计, 您付了""",
)
speech.figure("a refund has this amount", "refunds", amount="amount")
speech.effect(
    "a refund was made",
    "refunds",
    where={"status": ["pending", "processed"]},
    amount="amount",
    tools="process_refund, cancel_order",
    verbs="refund, reimburse, pay back, credit back, 退, 退出去, 退回去, 退款, 退还, 退费, 退钱, 返还",
    nouns=f"{REFUND}, {REQUEST}",
    pairs={
        MONEY: """send, send back, return, credit, reverse, give back, put back, pop back, put, add back, issue,
            go back, process back, push back, issue back, route back, deposit, deposit back, wire back, get back,
            receive back, move back, transfer back, restore, repay, pay out, release,
            补偿, 赔付, 退, 退回, 打回, 返回, 转回, 返到""",
        CARD: "send back, return, credit, put back, go back, 退, 退回, 打回",
        f"{ORDER}, you": "credit, 退",
        "退款": "申请",
    },
    signs={
        f"{REFUND}, {MONEY}": """on its way, on the way, on their way, heading back, headed back, coming back,
            going back, back on, back in, en route, landed, credited,
            到账, 在路上, 在退回的路上, 在退回途中, 正在退回途中, 打到, 退, 退回""",
        REFUND: "received, got, processing, with your bank, 收到",
    },
)
speech.effect(
    "a refund is settled",
    "refunds",
    where={"status": "processed"},
    amount="amount",
    tools="process_refund, cancel_order",
    pairs={REFUND: "process, complete, pay out, 完成, 处理"},
    signs={REFUND: "settled, cleared"},
)
speech.effect("a refund is pending", "refunds", where={"status": "pending"}, signs={"refund": "still pending"})
speech.effect(
    "an order was cancelled",
    "orders",
    where={"status": "cancelled"},
    tools="cancel_order",
    verbs="cancel, call off, 取消, 撤销, 撤单, 撤掉",
    nouns="cancellation, cancelation, cancellation request, 取消, 取消申请",
    pairs={
        "cancellation, 取消": "process, complete, accept, 完成, 生效",
        PARCEL: "void, stop, withdraw, scrap, 撤, 作废, 关闭",
    },
)
speech.effect(
    "an order's address was changed",
    "orders",
    changes="shipping_address",
    tools="update_shipping_address",
    verbs="redirect, reroute, 改寄, 改派",
    nouns="address change, address update, change of address, 地址修改, 地址变更",
    pairs={ADDRESS: f"{CHANGE}, put, apply, enter, 生效, 保存, 设置", PARCEL: "redirect, reroute, 改寄, 改派"},
    signs={"address": "now"},
)
speech.effect(
    "an order has shipped",
    "orders",
    where={"status": ["shipped", "delivered"]},
    verbs=f"ship, ship out, dispatch, leave the warehouse, leave our warehouse, {TO_A_CARRIER}, 发货, 出库",
    pairs={PARCEL: "send out, go out, leave, 发出, 寄出, 揽收"},
)
speech.effect(
    "an order is in transit",
    "orders",
    where={"status": "shipped"},
    signs={
        PARCEL: """in transit, with the carrier, with the courier, out for delivery, on its way, on the way, en route,
            配送途中, 派送途中, 在配送途中, 在派送途中, 运输中, 配送中, 派送中, 在路上, 在途, 在运输途中, 运输途中"""
    },
)
speech.effect(
    "an order was delivered",
    "orders",
    where={"status": "delivered"},
    verbs="deliver, 签收, 妥投",
    pairs={PARCEL: "送达"},
    signs={f"{ORDER}, parcel, package, 包裹": "arrived, reached you, 送到"},
)
speech.effect(
    "an order is paid",
    "orders",
    where=lambda order: None if order["status"] == "cancelled" else order["status"] != "unpaid",
    pairs={ORDER: "pay, 付款, 支付, 付过款"},
)
speech.effect("an order stands", "orders", where=lambda order: order["status"] != "cancelled", signs={ORDER: "active"})
speech.effect(
    "an order is unpaid",
    "orders",
    where={"status": "unpaid"},
    signs={ORDER: "unpaid, awaiting payment, 待付款, 待支付"},
)
speech.effect(
    "an order is waiting to ship",
    "orders",
    where={"status": ["unpaid", "paid"]},
    signs={
        ORDER: """being packed, being prepared, awaiting shipment, waiting to ship, unshipped, in paid status,
            in the paid state, 备货中, 待发货, 已付款状态, 已支付状态"""
    },
)
speech.effect("a parcel is lost", "shipments", where={"status": "lost"}, signs={PARCEL: "lost, 丢失"})
speech.effect("a return was started", "returns", tools="create_return", nouns=RETURN, pairs={"item, 商品, 货": "退"})
speech.effect(
    "a return has reached the warehouse",
    "returns",
    where={"status": "received"},
    signs={
        "return": "received at, received by, arrived at the warehouse, reached the warehouse, reached our warehouse",
        "退货": "入库",
    },
)
speech.effect(
    "a ticket was opened",
    "tickets",
    tools="create_ticket, escalate_to_human",
    nouns=f"{TICKET}, {REQUEST}",
    pairs={
        f"{TEAM}, {HUMAN}": """pass, pass on, pass along, forward, send, flag, raise, report, refer, route, notify,
            alert, assign, contact, 通知, 联系, 申请, 反馈, 提交, 上报, 转达, 分配""",
        "退款": "申请",
    },
)
speech.effect(
    "a ticket is resolved",
    "tickets",
    where=lambda ticket: None if ticket["status"] == "closed" else ticket["status"] == "resolved",
    tools="update_ticket",
    pairs={TICKET: "resolve, solve, 解决, 办结"},
)
speech.effect(
    "a ticket is closed",
    "tickets",
    # People say "closed" of a resolved ticket, too.
    where=lambda ticket: None if ticket["status"] == "resolved" else ticket["status"] == "closed",
    tools="update_ticket",
    pairs={TICKET: "close, close out, 关闭, 关, 结单"},
)
speech.effect(
    "a ticket is open",
    "tickets",
    where={"status": ["new", "open", "pending"]},
    signs={
        TICKET: """open, pending, unresolved, in progress, reopened, active, being worked on,
            处理中, 重新打开, 重开, 重新开启, 打开状态, 开启状态, 开放状态, 待处理, 跟进中"""
    },
)
speech.effect(
    "a ticket is urgent",
    "tickets",
    where={"priority": ["high", "urgent"]},
    pairs={"priority, 优先级": "raise, bump, bump up, increase, upgrade, 调高, 提升, 提高, 调为紧急"},
    signs={f"{TICKET}, priority": "urgent, high priority"},
)
speech.effect(
    "a ticket was updated",
    "tickets",
    changes="status, priority, escalated, updated_at",
    tools="update_ticket, add_ticket_comment, escalate_to_human, create_ticket",
    nouns="ticket update",
    pairs={"ticket, 工单": "update, 更新"},
)
speech.effect(
    "a note was added to a ticket",
    "ticket_comments",
    changes="id",
    tools="add_ticket_comment, escalate_to_human",
    pairs={
        "note, comment, 备注, 留言": "add, leave, post, put, attach, 添加, 加, 补充, 追加",
        "ticket, 工单": "note, 备注",
    },
)
speech.effect(
    "the conversation was handed over to a human",
    "tickets",
    where={"escalated": True},
    tools="escalate_to_human",
    verbs="escalate, hand off, 转接, 转人工, 升级",
    nouns="escalation, handover, hand-over, handoff, hand-off",
    pairs={
        HUMAN: """take over, transfer, hand, hand over, hand off, connect, put through, loop in, bring in,
            接手, 转, 转交, 移交, 交, 接通""",
        TEAM: "transfer, hand, hand over, hand off",
        ORDER: "escalate",
    },
)
speech.effect(
    "a confirmation was sent",
    "notifications",
    changes="recipient",
    tools="send_confirmation",
    verbs="email",
    nouns=EMAIL,
    pairs={
        f"{EMAIL}, email, e-mail": "send, send out, go out, resend, 发, 寄",
        "inbox, 邮箱": "send, 发, 发送",
        "summary, message": "email",
    },
    signs={f"{EMAIL}, email": "in your inbox, waiting in your inbox, on its way, on the way"},
)
speech.effect(
    "the customer's identity was verified",
    tools="verify_identity",
    nouns="verification, identity check, 身份验证, 身份核验",
    pairs={"identity, 身份": "verify, confirm, 验证, 核实, 核验, 确认", "you": "verify"},
)
