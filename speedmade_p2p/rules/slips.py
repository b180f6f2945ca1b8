"""Puts `tomllib`'s errors about a board file into a family's words, and finds the line of each key."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator

from speedmade_p2p.rules.errors import MAX_FAULTS_TOLD, BoardError, quoted
from speedmade_p2p.rules.limits import BAY_KEYS, forgotten_bay, single_brackets

_EXAMPLES = {
    "name": '"garden"',
    "colour": '"orange"',
    "finish": "30",
    "rejoin": "7",
    "boosters": "[4, 13]",
    "obstacles": "[10, 12]",
}
_UP_TO_COMMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|[^#])*+""")
_BRACKETS_AND_KEY = r"""\s*+(\[*+)\s*+["']?([^\W\d][\w-]*)"""


def respelled(key: str) -> str:
    return {"color": "colour"}.get(key.lower(), key.lower())


def on_line(number: int | None, fault: BoardError) -> BoardError:
    return BoardError("Line {number}: {fault}", number=number, fault=fault) if number else fault


def key_lines(text: str) -> dict[tuple[int, object], int]:
    """The line of each key, by `BoardError.where`. A bay as a whole has the line of its header."""
    lines: dict[tuple[int, object], int] = {}
    bay = 0
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.match(_BRACKETS_AND_KEY, line):
            is_header, key = found[1], respelled(found[2])
            if is_header:
                lines.setdefault((0, key), number)
                bay += key == "bay"
            lines.setdefault((bay, None if is_header else key), number)
    return lines


def slips(text: str) -> Iterator[tuple[int, BoardError]]:
    """Each slip, with its line. `tomllib` stops at the first, so that is taken out and it is asked again."""
    lines = text.rstrip("\n").split("\n")
    for number, line in enumerate(map(_bare, lines), 1):
        if re.match(r"\[+\s*[^\W\d]", line) and not re.fullmatch(r"\[\[\s*[\w-]+\s*]]", line):
            lines[number - 1] = "[[bay]]"
            yield number, on_line(number, single_brackets())
    for _ in range(MAX_FAULTS_TOLD):
        if not (error := _error_in(lines)):
            return
        found = re.search(r"\(at line (\d+),", error)
        number = int(found[1]) if found else len(lines)
        start, end = _statement_around(lines, number - 1)
        number = number if number <= end else start + 1
        shown, statement = (
            _bare(lines[number - 1]) or lines[number - 1],
            " ".join(map(_bare, lines[start:end])).strip(),
        )
        lines[start:end] = [""] * (end - start)
        found = re.match(_BRACKETS_AND_KEY + r"""["']?\s*([=:]?)\s*(.*)""", statement)
        key, sign, value = (respelled(found[2]), found[3], found[4]) if found else ("", "", "")
        twice = error.startswith("Cannot overwrite")
        if twice and key in BAY_KEYS:
            lines[start] = "[[bay]]"
            yield number, on_line(number, forgotten_bay(key))
        elif twice and (first := key_lines(text).get((0, key), number)) < number:
            yield number, _twice(key, first, number)
        else:
            yield number, _unreadable(number, shown, _advice(key, sign, value))


def _bare(line: str) -> str:
    return "".join(_UP_TO_COMMENT.findall(line)[:1]).strip()


def _error_in(lines: list[str]) -> str | None:
    try:
        tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        return str(error)
    return None


def _statement_around(lines: list[str], at: int) -> tuple[int, int]:
    """The slice of the statement that failed at this index. A list or a quote may have opened further up."""
    starts = [index for index, line in enumerate(lines) if re.match(_BRACKETS_AND_KEY, line)]
    if _error_in(lines[:at]) and (
        sound := bisect_left(starts, True, key=lambda it: bool(_error_in(lines[:it])))
    ):
        at = starts[sound - 1]
    return at, next((index for index in starts if index > at), len(lines))


def _twice(key: str, first: int, second: int) -> BoardError:
    return BoardError(
        "The key {key} is on line {first} and again on line {second}: keep one of them.",
        key=key,
        first=first,
        second=second,
    )


def _unreadable(number: int, line: str, advice: BoardError) -> BoardError:
    if re.search("[“”„‘’]", line):
        return BoardError(
            'Line {number} of the board has curly quotes: type straight ones, as in name = "garden".',
            number=number,
        )
    return BoardError(
        "Cannot read line {number} of the board, {line}: {advice}",
        number=number,
        line=quoted(line),
        advice=advice,
    )


def _advice(key: str, sign: str, value: str) -> BoardError:
    """What is wrong with one statement, and the line as it was probably meant."""
    if key not in _EXAMPLES or "=" in re.sub(r'"[^"]*"', "", value):
        return BoardError(
            'give each key a line of its own, as in name = "garden" or boosters = [4, 13]. '
            "Begin a comment with #."
        )
    meant = f"{key} = {_meant(key, value)}"
    is_word, is_list = _EXAMPLES[key][0] == '"', _EXAMPLES[key][0] == "["
    if sign == ":":
        return BoardError("put an equals sign in place of the colon, as in {meant}", meant=meant)
    if not sign:
        return BoardError("the equals sign is missing. Write {meant}", meant=meant)
    if not value:
        return BoardError("the value is missing. Write for example {meant}", meant=meant)
    if is_word and (value[0] in "\"'" or value[-1] in "\"'"):
        return BoardError("the quotes are not closed. Put one at each end, as in {meant}", meant=meant)
    if is_word:
        return BoardError("a word needs quotes around it, as in {meant}", meant=meant)
    if re.search(r"\b0\d", value):
        return BoardError("a number may not begin with a zero. Write {meant}", meant=meant)
    if not is_list:
        return BoardError("give one whole number in digits, as in {meant}", meant=meant)
    if not value.startswith("["):
        return BoardError("a list needs square brackets around it, as in {meant}", meant=meant)
    if "]" not in value:
        return BoardError("the list lacks its closing bracket. Write {meant}", meant=meant)
    if ";" in value:
        return BoardError("put commas in place of the semicolons, as in {meant}", meant=meant)
    return BoardError("a list holds numbers with a comma between each two, as in {meant}", meant=meant)


def _meant(key: str, value: str) -> str:
    example = _EXAMPLES[key]
    if example[0] == '"':
        word = value.strip("\"' ,;")
        return f'"{word}"' if re.fullmatch(r"[\w '-]{1,32}", word) else example
    numbers = [str(int(digits)) for digits in re.findall(r"\b[0-9]{1,4}\b", value)]
    if not 0 < len(numbers) <= 50:
        return example
    return f"[{', '.join(numbers)}]" if example[0] == "[" else numbers[0]
