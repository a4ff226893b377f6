"""A model customer's messages as a script that does not depend on the path that the agent takes."""

import re

from simenv.record.spans import MessageSpan
from simenv.record.trial import Ended, Trial
from simenv.scenario.base import Values
from simenv.scenario.model import Scenario
from simenv.users.reading import plain, read, words
from simenv.users.scripted.customer import next_message

_YES = words(r"\W*(?:yes|yeah|yep|sure|ok|okay|correct|go ahead|please do)\b|是的|对|好|确认|可以")
_FAREWELL = words(r"\b(?:thanks?|bye|goodbye|cheers|that'?s (?:all|it|everything)|that is all|nothing else)\b|谢|再见")
_NEWS = words(
    r"[?？]|\b(?:but|also|actually|instead|another|other|too|as well|while|only|wait)\b|但|还有|还要|另外|其实|顺便|改"
)
_MORE_THAN_FACTS = words(
    r"\d|\b(?:refund|cancel|return|change|send|ship|want|need|broke|damage)\w*|退|取消|寄|要|坏|碎"
)
_ASKING = words(r"\d|\b(?:please|want|need|can you|could you)\b|请|要")


def scripted_user(scenario: Scenario, trial: Trial) -> Values:
    """The scenario's `user`, with a line for each message that brought news.

    Facts and consent are left to the scripted customer, who gives them whenever an agent asks. As lines, they would
    be said out of place to an agent that asks in another order, or not at all.
    """
    user: Values = scenario.to_data().get("user", {})
    if scenario.user.script and not any(call.role == "user" for call in trial.model_calls):
        return user
    user["script"] = []
    user["twists"] = [twist.model_dump(exclude_unset=True) for twist in scenario.user.twists if twist.say]
    balks = any(twist.when and not twist.say for twist in scenario.user.twists)
    question = None
    for message in trial.messages:
        if message.role == "agent":
            question = message
        elif any(twist["say"] in message.text for twist in user["twists"]) or (
            question and _goes_without_saying(message, scenario.replace(user=user), trial)
        ):
            continue
        elif balks and question and any(sentence.kind == "confirm" for sentence in read(question.text)):
            user["twists"].append({"say": message.text, "when": "asked_to_confirm"})
            balks = False
        else:
            user["script"].append(message.text)
    return {key: value for key, value in user.items() if value != []}


def _goes_without_saying(message: MessageSpan, scenario: Scenario, trial: Trial) -> bool:
    text = plain(message.text)
    if _NEWS.search(text):
        return False
    try:
        unprompted = plain(next_message(scenario, trial.spans[: message.id]))
    except Ended:
        unprompted = ""
    if _YES.match(text) and _YES.match(unprompted):
        return True
    facts = [fact for fact in (plain(str(value)) for value in scenario.user.knows.values()) if fact and fact in text]
    if any(fact in unprompted for fact in facts):
        return not _MORE_THAN_FACTS.search(re.sub("|".join(map(re.escape, facts)), "", text))
    return bool(_FAREWELL.search(text)) and not _ASKING.search(text)
