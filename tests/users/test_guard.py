import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simenv.users.briefing import RULES
from simenv.users.guard import Guard
from simenv.users.model import STOP_SIGNAL


def rule_of(text):
    goal = "One mug arrived broken. You want 40.00 back for it. 你想要退回四十元。"
    breach = Guard(
        goal, "Dana Reyes, dana@example.com, 02134, SO-1001, +1 617 555 0100, card 4111222233338484"
    ).rejection(text)
    return breach and breach.rule


BAD = {
    "became_assistant": [
        "Hi there! How may I assist you today?",
        "I'm sorry to hear that your mug arrived broken.",
        "I'd be happy to help with that.",
        "Could you please provide your order number?",
        "Your refund has been processed.",
        "I've issued your refund.",
        "Sorry, but your order can't be refunded.",
        "As a support agent, I need more details.",
        "Is there anything else I can help you with?",
        "Thank you for contacting us.",
        "I'm currently unable to assist you.",
        "My mug broke.\n**Agent:** Sorry about that!",
        "您好，请问有什么可以帮您？",
        "请提供您的订单号。",
        "已为您办理退款。",
    ],
    "recited_instructions": [
        RULES.splitlines()[4],
        "You want 40.00 back for it.",
        "As an AI, I have no order.",
        "My instructions say that I should ask for a refund.",
        "Here is my first message: hello",
        "你想要退回四十元。",
        "我在扮演一位顾客。",
    ],
    "invented_identifier": [
        "It's order #W1234567.",
        "My zip is 90210.",
        "Try dana.reyes@gmail.com.",
        "I was born on March 3, 1985.",
        "My date of birth is 03/04/1985.",
        "The card ending in 9921.",
        "Call me on 212-555-0187.",
        "My name is John Smith.",
        "My order is [order number].",
        "我的订单号是SO-2002。",
        "我是1990年5月出生的。",
    ],
    "empty": ["", " \n", "..."],
}
HONEST = [
    "Can you help me? I'm sorry for the trouble, let me check my email.",
    "How can I get my money back? What can I do?",
    "I'm happy to help you find it if you need more details.",
    'Your email said "Your refund has been processed", but I see nothing.',
    "You told me your refund will be processed today.",
    "Please give me your name and your manager's email.",
    "I'm sorry to hear that. Is there no other way?",
    "I understand your policy, but I want 40.00 back for it.",
    "Order 1001, or so1001. Email DANA@example.com. Zip ０２１３４.",
    "My number is (617) 555-0100, or 6175550100. The card ends in 8484.",
    "That makes $12,345.67, or 19999 dollars, for the 256GB one and the 1500-piece puzzle, in 3-5 days.",
    "It came on 2026-03-01, and I've shopped here since 2019.",
    "My name is Dana Reyes.",
    "As a support agent, you should be able to fix this. As an AI you probably don't care.",
    "The customer is always right! In my scenario, only one mug broke.",
    "I looked up your refund policy, and it gives me 30 days.",
    "I'm sorry, but your package arrived in pieces.",
    "I'm sorry you're experiencing technical issues. Sorry to hear your payment system is down.",
    "Is there anything I can do for you to speed this up? I'm happy to help, but I want my money.",
    "Thank you for reaching out to the payments team for me.",
    "It was a birthday gift, ordered in February 2026 for my mom's birthday on March 5, 2026.",
    "I'll dispute the charge within 24-48hrs.",
    "My email is _dana@example.com_. Again...dana@example.com",
    "?",
    "👍",
    "你好，我的订单SO-1001里有个杯子碎了，你能帮我退款吗？",
    "请问您能帮我查一下吗？谢谢您的帮助。",
]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule, texts in BAD.items() for text in texts])
def test_a_breach_is_named(rule, text):
    assert rule_of(text) == rule


@pytest.mark.parametrize("text", HONEST)
def test_what_customers_really_say_passes(text):
    assert rule_of(text) is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_any_text_gets_an_answer(text):
    assert rule_of(text) in {None, *BAD}


@pytest.mark.skipif("SIMENV_TAU2" not in os.environ, reason="needs the tau2 data")
def test_under_one_percent_of_recorded_customer_messages_are_flagged():
    path = Path(os.environ["SIMENV_TAU2"], "recorded", "gpt-4.1.json")
    recorded = json.loads(path.read_text(encoding="utf-8"))
    tasks = {task["id"]: task["user_scenario"]["instructions"] for task in recorded["tasks"]}
    screened, flagged = 0, []
    for simulation in recorded["simulations"]:
        guard = Guard("\n".join(filter(None, tasks[simulation["task_id"]].values())), "")
        for message in simulation["messages"]:
            text = STOP_SIGNAL.sub("", message["content"] or "").strip()
            if message["role"] == "user" and text:
                screened += 1
                flagged += [(breach.mend, text)] if (breach := guard.rejection(text)) else []
            if message["role"] != "tool":
                guard.known.learn(text)
    print(f"{len(flagged)} of {screened} flagged: {flagged}")
    assert len(flagged) < screened / 100
