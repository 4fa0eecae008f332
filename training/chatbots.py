"""Reads the files in which a person and some chatbots answer one prompt. A chatbot is one more writer."""

import gzip
import json
import re
from collections.abc import Callable

from training.data import data_folder

_MARKDOWN = re.compile(r"[*#_`]+")
_PLACEHOLDER = re.compile(r"\[[^\]\n]{1,40}\]")
_UP_TO_THE_LAST_SENTENCE = re.compile(r".*[.!?][\"'”’)]*(?= )")
_MOST_TITLE_WORDS = 12
_LEAST_WORDS = 120


def levelled(text: str) -> str:
    """Without what gives a chatbot away by layout alone: Markdown, a title, placeholders and a broken last sentence."""
    first, _, rest = _PLACEHOLDER.sub("", _MARKDOWN.sub("", text)).strip().partition("\n")
    is_title = rest and len(first.split()) <= _MOST_TITLE_WORDS
    line = " ".join((rest if is_title else f"{first} {rest}").split())
    return found[0] if (found := _UP_TO_THE_LAST_SENTENCE.match(line)) else line


def answers_by_prompt(
    name: str, language: str, tidy: Callable[[str], str] = levelled
) -> dict[str, tuple[str, list[str]]]:
    """The person's text and the chatbots', for each prompt that a person answered."""
    people, chatbots = {}, {}
    with gzip.open(data_folder() / "machine" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["language"] != language or len((text := tidy(row["text"])).split()) < _LEAST_WORDS:
                continue
            if row["how"] == "human":
                people[row["prompt_id"]] = text
            # A polished text is still largely its person's, so it is no stranger's.
            elif row["how"] != "polished":
                chatbots.setdefault(row["prompt_id"], []).append(text)
    return {prompt: (text, chatbots.get(prompt, [])) for prompt, text in people.items()}
