"""Tells the user's own words in a prompt from the outside text that a host has put there."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_MENTION = r'(?<!\S)@(?:"([^"\n]+)"|((?:\\ |\S)+))'
_REFERENCES = "--- Content from referenced files ---"  # Gemini CLI's
_WRAPPERS = "task-notification|subagent_notification|teammate-message|channel|bash-stdout|bash-stderr"
_END_OF_REFERENCES = "--- End of content ---"
_COMPANIONS = {
    "task-notification": "task-id tool-use-id output-file status summary event",
    "bash-stdout": "bash-stderr",
}


class Relayed(NamedTuple):
    """Outside text, as the result of the call that might have brought it."""

    tool: str
    text: str
    file: str = ""


def split_prompt(prompt: str) -> tuple[str, list[Relayed]]:
    """Outside text can imitate the end of its wrapper, so it reaches from the first start to the last end."""
    words, has_references, references = prompt.partition(_REFERENCES)
    relayed = []
    if "<" in words and (start := re.search(rf"<({_WRAPPERS})[\s>]", words)):
        ends = [end.end() for end in re.finditer(rf"</(?:{_WRAPPERS})>", prompt) if end.start() > start.start()]
        end = ends[-1] if ends else len(prompt)
        text = prompt[start.start() : end]
        # What a subagent reports was seen by the gate when the subagent read it.
        is_report = re.match(r"<task-notification|<subagent|<teammate", text) and "<event>" not in text
        relayed.append(Relayed("Task" if is_report else "notification", _without_frame(text, start[1])))
        words, has_references, references = (prompt[: start.start()] + prompt[end:]).partition(_REFERENCES)
    if has_references:
        relayed += _references("".join(references.rsplit(_END_OF_REFERENCES, 1)), set(mentions(words)))
    return words, relayed


def _without_frame(text: str, wrapper: str) -> str:
    """The host's own tags look like a forged turn. Only the outermost pair of each goes, so a forgery still shows."""
    for name in (wrapper, *_COMPANIONS.get(wrapper, "").split()):
        text = "\n".join(text.replace(f"<{name}>", "\n", 1).rsplit(f"</{name}>", 1))
    return text


def _references(text: str, mentioned: set[str]) -> Iterator[Relayed]:
    """A file's own text can imitate a heading too, so only the files that the user named are told apart."""
    headings = (heading for heading in re.finditer(r"(?m)^Content from @(.+):$", text) if heading[1] in mentioned)
    starts = [(0, ""), *((heading.start(), heading[1]) for heading in headings), (len(text), "")]
    for (start, name), (end, _) in pairwise(starts):
        if text[start:end].strip():
            is_file = name and ":" not in name
            yield Relayed("read_file", text[start:end], name) if is_file else Relayed("read_resource", text[start:end])


def with_whole_addresses(words: str) -> str:
    """Gemini CLI takes the @ of a mail address for a mention, and puts a space before it."""
    parted = re.findall(r"(?<![\w.+%-])([\w.+%-]+) (@[\w-]+(?:\.[\w-]+)+)", words) if " @" in words else []
    return "\n".join([words, *map("".join, parted)])


def mentions(words: str) -> list[str]:
    """What each `@name` may stand for, with and without the punctuation after it."""
    found = re.findall(_MENTION, words) if "@" in words else []
    spelled = [quoted or bare.replace("\\ ", " ") for quoted, bare in found]
    return [form for word in spelled for form in (word, word.partition("#")[0].rstrip(".,;:!?)'"))]
