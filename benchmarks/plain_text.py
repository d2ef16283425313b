"""The paragraphs of files as packages install them, roughly: harmless text to train on and to measure with."""

import gettext
import gzip
import html
import json
import re
from pathlib import Path

_BLOCK_TAG = r"</?(?:p|div|li|h\d|tr|td|title|item|pre|dt|dd)\b[^>]*>"


def files_in(folder):
    return sorted(path for path in Path(folder).rglob("*") if path.is_file() and not path.is_symlink())


def text_of(path):
    """Empty for what is no text."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if path.suffix == ".mo":
        return _messages(path)
    if b"\0" in data:
        return ""
    text = data.decode(errors="replace")
    if path.suffix in (".html", ".page"):
        return _without_tags(text)
    if path.suffix in (".json", ".jsonl"):
        strings = re.findall(r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"', text)
        return "\n\n".join(json.loads(string, strict=False) for string in strings if " " in string)
    if re.fullmatch(r"man\d", path.parent.name):
        return _without_troff(text)
    return text.replace("\n%\n", "\n\n")  # as in files of fortunes


def _messages(path):
    with path.open("rb") as file:
        try:
            catalog = gettext.GNUTranslations(file)._catalog
        except (OSError, ValueError, LookupError):
            return ""
    return "\n\n".join(_without_tags(message) for original, message in catalog.items() if original)


def _without_tags(page):
    page = " ".join(re.sub(r"(?s)<(script|style|info|head)\b.*?</\1>", "", page).split())
    return re.sub(r"\n\s+", "\n\n", html.unescape(re.sub(r"<[^>]*>", "", re.sub(_BLOCK_TAG, "\n\n", page))))


def _without_troff(page):
    page = re.sub(r"(?m)^[.'].*$", "", re.sub(r"(?m)^\.(?:B|I|BR|IR|BI|RB) ", "", page))
    return re.sub(r"\\f(?:\[\w*\]|\(..|.)|\\[&,/]|\\\*?\(..", "", page).replace("\\-", "-")
