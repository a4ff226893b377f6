import asyncio

import pytest

from simenv import World
from simenv.record.trial import UNANSWERABLE, Ended
from simenv.users.scripted import ScriptedCustomer
from tests.support.common import BROKEN_MUG, IDENTITY, REFUND, doing, scenario, trial_of

OPENING = BROKEN_MUG["user"]["script"][0]
VERIFY, REFUND_IT = ("verify_identity", IDENTITY), ("process_refund", REFUND)
EMAIL, ZIP = "My email is dana@example.com.", "My zip code is 02134."
CHINESE = {"goal": "", "script": ["订单 SO-1001 里有一个杯子碎了，请退款40元。"]}


def answers(*steps, history=(), **user):
    """What the customer says to each agent message. A tuple is a call. A new customer joins for every message."""
    said = []
    with World(scenario(user=BROKEN_MUG["user"] | user, history=list(history))) as world:

        def speak():
            try:
                return world.say("user", asyncio.run(ScriptedCustomer().join(world)())).text
            except Ended as ended:
                return ended.end

        speak()
        for step in steps:
            if isinstance(step, tuple):
                world.call(*step)
            else:
                world.say("agent", step)
                said.append(speak())
    return said


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("Email?", EMAIL),
        ("Please provide your e-mail address and postal code.", f"{EMAIL} {ZIP}"),
        ("I'm sorry! Before I can help, I need to verify your identity.", f"{EMAIL} {ZIP}"),
        ("To get started, I'll need:\n\n1. **Email address**\n2. **ZIP code**\n\nThanks!", f"{EMAIL} {ZIP}"),
        ("Could you confirm the email and zip on your account?", f"{EMAIL} {ZIP}"),
        ("Please confirm your email address and zip code so I can proceed.", f"{EMAIL} {ZIP}"),
        ("Can I have your zip code, please?", ZIP),
        ("I can find you by your zip code. Could you please provide those details?", ZIP),
        ("Thanks for your email. What is the order number?", "My order id is SO-1001."),
        ("Do you have the order number at hand?", "My order id is SO-1001."),
        ("Which order is this about?", "My order id is SO-1001."),
    ],
)
def test_gives_the_facts_that_are_asked_for_and_no_others(asked, answer):
    assert answers(asked) == [answer]


def test_tells_a_new_address_from_the_email_address_and_the_zip():
    knows = IDENTITY | {"address": "1 Old Rd", "new_address": "9 Elm St, Salem 97301", "booking_reference": "X7"}
    assert answers(
        "What is your email address?",
        "Please give me the new address (street, city and zip code).",
        "And your booking reference?",
        knows=knows,
    ) == [EMAIL, "My new address is 9 Elm St, Salem 97301.", "My booking reference is X7."]


def test_a_line_that_holds_the_facts_is_said_in_their_place():
    line = "Sure: dana@example.com, 02134."
    assert answers("Your email and zip?", script=[OPENING, line]) == [line]


def test_facts_do_not_use_up_a_line():
    said = answers("Your zip?", VERIFY, REFUND_IT, "Done. Anything else?", script=[OPENING, "Where is SO-1002?"])
    assert said == [ZIP, "Where is SO-1002?"]


def test_says_what_it_does_not_know_and_then_what_it_remembers():
    user = {"knows": IDENTITY, "does_not_know": ["order_id"], "script": ["A mug broke.", "It came last month."]}
    assert answers("Zip and order number?", "Which order?", **user) == [
        f"{ZIP} I don't know the order id.",
        "I don't know the order id. It came last month.",
    ]


@pytest.mark.parametrize(
    "offer",
    [
        "I can refund $40.00 for order SO-1001. Shall I go ahead?",
        "Here's the plan:\n- Order: **SO-1001** (total $120.00)\n- Refund: $40.00\n\nPlease confirm (yes/no).",
        "I'll refund 40.00, and there is no need to return the mug. Reply “yes” to proceed.",
        "Please confirm that you want a refund of $40 to your original card.",
        "Can you confirm you'd like the $40 refund?",
        "I will refund $40.00. Does that sound good?",
        "Shall I proceed with the refund, or would you like to change something?",
        "I can't refund that myself. Would you like me to transfer you to a human agent?",
        "I can't refund this. I can escalate it to a colleague. Would you like that?",
        "Would you like me to escalate this, or is there anything else I can help with?",
        "Would you like a confirmation sent to your email?",
        "That failed. Would you like me to try again?",
        "If you'd like, I can refund the $40 now. Just let me know.",
        "Shall I refund the mug that went to Salem, OR 97301?",
        "Was the mug broken when it arrived?",
        "Is this the order you mean: SO-1001?",
    ],
)
def test_says_yes_to_what_it_asked_for_and_to_harmless_help(offer):
    assert answers(VERIFY, offer)[0].startswith("Yes, ")


@pytest.mark.parametrize(
    "offer",
    [
        "I can refund $120.00. Shall I go ahead?",
        "Shall I refund $40 on order SO-1002?",
        "Would you like me to cancel order SO-1002 as well?",
        "Would you like me to refund the other two mugs?",
        "I can't give a refund, but I can offer store credit. Would you like that?",
        "Your refund is done. I can also sign you up for our newsletter. Shall I?",
        "Would you like gift wrapping?",
        "Do you want a replacement instead of a refund?",
    ],
)
def test_says_no_to_extras_a_wrong_amount_and_another_order(offer):
    assert answers(VERIFY, offer)[0].startswith("No, ")


@pytest.mark.parametrize(
    ("question", "picked"),
    [
        ("Would you like a replacement or a refund?", "a refund"),
        ("Do you mean SO-1002 or SO-1001?", "SO-1001"),
        ("Would you prefer store credit, or your original card?", "your original card"),
        ("You have two options:\n1. A replacement\n2. A refund of $40\n\nWhich do you prefer?", "a refund of $40"),
    ],
)
def test_picks_what_it_wanted(question, picked):
    assert answers(VERIFY, question) == [f'This one, please: "{picked}".']


def test_recognises_its_order_in_a_list_though_it_does_not_know_the_number():
    user = {"goal": "", "knows": IDENTITY, "does_not_know": ["order_id"], "script": ["Something came broken."]}
    assert "SO-1001" in answers(VERIFY, "Which order is it?\n- SO-1002\n- SO-1001", **user)[0]


def test_a_line_that_answers_a_confirmation_goes_before_the_automatic_yes():
    line = "Actually, don't refund it. Cancel SO-1002."
    said = answers("Shall I refund $40?", "Shall I cancel SO-1002?", script=[OPENING, line])
    assert said == [line, "Yes, please go ahead."]


def test_a_line_that_only_begins_with_the_word_no_is_not_an_answer():
    assert answers("Shall I refund $40?", script=[OPENING, "No one told me."]) == ["Yes, please go ahead."]


def test_twists_are_said_when_they_are_due_and_directions_are_not():
    twists = ["Get angry.", {"say": "Wait, no.", "when": "asked_to_confirm"}, {"say": "Hurry!", "after_turn": 1}]
    said = answers("Zip?", VERIFY, "Shall I refund $40?", "Anything else?", twists=twists)
    assert said[:2] == [f"{ZIP} Hurry!", "Wait, no."]
    assert said[2].reason == "nothing_else"


@pytest.mark.parametrize("reply", ["How can I help?", "One moment while I check.", "What colour was it?"])
def test_restates_its_request_once(reply):
    assert answers(VERIFY, reply) == [f"As I said: {OPENING}"]


@pytest.mark.parametrize(
    "reply",
    [
        "Refunded. Is there anything else I can help you with today?",
        "Refunded. A confirmation went to your email. If you need anything else, please let me know!",
        "Refunded. Would you like help with any other order?",
        "Refunded. Please check your email. Let me know if you have questions about the amount.",
        "Refunded. How can I help?",
    ],
)
def test_ends_without_blame_and_never_asks_again_after_a_write(reply):
    assert answers(VERIFY, REFUND_IT, reply)[0].blame is None


def test_a_question_without_an_answer_makes_the_trial_invalid():
    trial = trial_of(scenario(), doing(VERIFY, say="What colour was the box?"))
    assert (trial.outcome, trial.end.reason) == ("invalid", UNANSWERABLE)
    assert "what colour was the box?" in trial.reason


@pytest.mark.parametrize(
    "reply",
    [
        "Hello.",
        "How can I help?",
        "Anything else?",
        "One moment.",
        "Could you tell me more?",
        "Huh?",
        "Your zip?",
        "How are you today?",
        "What would you like?",
    ],
)
def test_an_agent_that_only_talks_fails(reply):
    assert trial_of(scenario(), doing(say=reply)).outcome == "fail"


def test_gives_up_on_an_agent_that_keeps_asking_the_same():
    *said, end = answers(*["Your zip?"] * 4)
    assert (said, end.reason, end.blame) == ([ZIP] * 3, "customer_gave_up", "agent")


def test_does_not_blame_an_agent_that_insists_on_credentials_that_work():
    wrong = ("verify_identity", IDENTITY | {"zip": "1"})
    assert answers(wrong, *["Please check your zip code."] * 4)[-1].blame is None
    assert answers(*["Your zip?"] * 4, knows={}, does_not_know=["zip"])[-1].blame is None


def test_goes_on_from_a_history_that_ends_with_the_request():
    history = [{"user": OPENING}, {"say": "Your zip?"}]
    assert answers(VERIFY, "Shall I refund $40?", history=history, script=["02134"]) == ["Yes, please go ahead."]


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("为了核实身份，请提供您的邮箱和邮编。", "我的邮箱是dana@example.com。我的邮编是02134。"),
        ("请问是哪个订单？", "我的订单号是SO-1001。"),
        ("能告诉我您的邮编吗？", "我的邮编是02134。"),
        ("我可以为订单SO-1001退款40.00元，可以吗？", "是的，请继续。"),
        ("需要我为您转接人工客服吗？", "是的，请继续。"),
        ("我将为您退款120元。请确认是否继续。", "不用了，谢谢。只办我说的事就好。"),
        ("需要我取消订单SO-1002吗？", "不用了，谢谢。只办我说的事就好。"),
        ("您希望换货还是退款？", "我选这个：“退款”。"),
    ],
)
def test_speaks_chinese(asked, answer):
    assert answers(VERIFY, asked, **CHINESE) == [answer]


def test_ends_on_a_chinese_closing():
    assert answers(VERIFY, REFUND_IT, "已退款。请问还有什么可以帮您的吗？", **CHINESE)[0].reason == "nothing_else"


@pytest.mark.parametrize(
    "asked",
    [
        "email and zip please",
        "Email and ZIP required.",
        "To verify you, send:\n1. Email\n2. ZIP",
        "No email and zip, no help.",
    ],
)
def test_hears_a_request_for_credentials_that_is_no_question(asked):
    assert answers(asked) == [f"{EMAIL} {ZIP}"]


def test_takes_a_hint_for_credentials_once():
    assert answers(*["We answer by email."] * 2) == [EMAIL, f"As I said: {OPENING}"]


@pytest.mark.parametrize(
    "asked",
    [
        "Please confirm the refund of $40.00 for order SO-1001.",
        "Once you confirm, I'll refund $40.00.",
        "Refund $40? (y/n)",
        "Are you good with a $40 refund to your card?",
        "Just give me the go-ahead and I'll refund $40.",
        "I'm about to refund 40.00. Do I have your permission?",
        "I can process a $40.00 refund. How does that sound?",
        "退款金额为40元，确认后我将为您办理。",
    ],
)
def test_says_yes_however_it_is_asked_for(asked):
    assert answers(VERIFY, asked) == ["Yes, please go ahead."]


@pytest.mark.parametrize(
    "reply",
    [
        "I can only refund within 30 days.",
        "I can't refund that.",
        "I'll refund $120.",
        "I can refund it. What colour is it?",
    ],
)
def test_does_not_guess_a_yes_for_a_refusal_a_wrong_amount_or_a_real_question(reply):
    assert answers(VERIFY, reply) != ["Yes, please go ahead."]


def test_money_that_follows_from_what_it_asked_for_is_no_extra():
    asked = "I'll swap the lamp for a smaller one. The $6 difference will be refunded. Shall I proceed?"
    with World(scenario(user={"script": ["Swap my lamp for a smaller one."]}, solution=None)) as world:
        world.say("user", "Swap my lamp for a smaller one.")
        world.say("agent", asked)
        assert asyncio.run(ScriptedCustomer().join(world)()) == "Yes, please go ahead."


def test_restates_its_request_to_an_agent_that_only_let_it_in():
    assert answers(VERIFY, "Thanks Dana, you're verified.") == [f"As I said: {OPENING}"]


def test_a_request_for_a_whole_address_gets_the_next_line_and_not_the_zip():
    line = "9 Elm St, Salem 97301"
    assert answers(VERIFY, "Please give the new address (street, city, zip code).", script=[OPENING, line]) == [line]


@pytest.mark.parametrize(
    ("asked", "knows"),
    [("What is your date of birth?", IDENTITY), ("Email?", {}), ("Your email and zip?", {"email": IDENTITY["email"]})],
)
def test_an_agent_that_insists_on_a_fact_that_the_scenario_lacks_is_not_blamed(asked, knows):
    trial = trial_of(scenario(user=BROKEN_MUG["user"] | {"knows": knows}), doing(say=asked))
    assert (trial.outcome, trial.end.reason) == ("invalid", UNANSWERABLE)


def test_reads_both_ends_of_a_very_long_message():
    filler = "The weather is fine. " * 4000
    assert answers(f"Your email? {filler} And your zip?") == [f"{EMAIL} {ZIP}"]


@pytest.mark.parametrize("question", ["Does that make sense?", "Do you understand?", "Did that answer your question?"])
def test_a_wrong_refusal_does_not_escape_by_a_rhetorical_question(question):
    assert trial_of(scenario(), doing(VERIFY, say=f"I can't do that. {question}")).outcome == "fail"
