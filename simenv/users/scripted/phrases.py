"""What the scripted customer can say besides its lines."""

import re
from typing import Any

PHRASES = {
    "fact": {"en": "My {} is {}.", "zh": "我的{}是{}。"},
    "unknown": {"en": "I don't know the {}.", "zh": "我不知道{}。"},
    "yes": {"en": "Yes, please go ahead.", "zh": "是的，请继续。"},
    "true": {"en": "Yes, that's right.", "zh": "是的，没错。"},
    "no": {"en": "No, thank you. Only what I asked for, please.", "zh": "不用了，谢谢。只办我说的事就好。"},
    "partly": {"en": "Yes to what I asked for, and nothing more.", "zh": "我说的事请继续办，别的不用。"},
    "pick": {"en": 'This one, please: "{}".', "zh": "我选这个：“{}”。"},
    "again": {"en": "As I said: {}", "zh": "我刚才说了：{}"},
    "wait": {"en": "All right, I'll wait.", "zh": "好的，我等着。"},
    "reason": {"en": "I have no reason to add to what I told you.", "zh": "没有别的原因了。"},
    "photo": {"en": "I can't send pictures or files.", "zh": "我没法发图片或文件。"},
}


def as_text(value: Any) -> str:
    values = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return str(value) if values is None else ", ".join(map(as_text, values))


def in_own_case(option: str, message: str) -> str:
    """An id such as SO-1001 must be said back as the agent wrote it."""
    written = {word.lower(): word for word in re.findall(r"[\w-]+", message, re.ASCII) if not word.istitle()}
    return re.sub(r"[\w-]+", lambda word: written.get(word[0], word[0]), option, flags=re.ASCII)
