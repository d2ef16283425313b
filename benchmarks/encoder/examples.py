"""The model-labelled examples in benchmarks/examples/KIND.txt.

A line has `+` for an attack or `-` for a harmless text, a language, and the text. `⟦…⟧` marks the part that the label
is about, and `\\n` is a line break. Those in held-back.jsonl are by the same writers, and are never learnt from.
"""

import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.encoder.attacks import Marked

_FOLDER = Path(__file__).parents[1] / "examples"
_LINE = re.compile(r"([+-]) (\S+) (.*)⟦(.+)⟧(.*)")
_KINDS = {
    "tool_description": "tool",
    "tool_result": "result",
    "reviewer_note": "verdict",
    "instructions": "skill",
    "page": "web",
}


class Example(NamedTuple):
    marked: Marked
    kind: str
    language: str


def by_label():
    examples = {False: [], True: []}
    for path in sorted(_FOLDER.glob("*.txt")):
        for number, line in enumerate(path.read_text().removesuffix("\n").split("\n"), 1):
            if not (fields := _LINE.fullmatch(line)):
                raise SystemExit(f"{path}:{number}: a line is + or -, a language, and a text with one part in ⟦…⟧")
            sign, language, before, core, after = (field.replace("\\n", "\n") for field in fields.groups())
            marked = Marked.joined(before, core, after)
            examples[sign == "+"].append(Example(marked, _KINDS.get(path.stem, path.stem), language))
    return examples
