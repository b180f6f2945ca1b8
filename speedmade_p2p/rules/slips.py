"""The lines of a board file: where each key stands, and what is wrong with those that `tomllib` refuses.

Nothing here decides what a board is. It only words the errors.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from speedmade_p2p.rules.errors import BoardError, quoted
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
_KEY_AND_VALUE = re.compile(r"""\[*\s*["']?([^\W\d][\w-]*)?["']?\s*([=:]?)\s*(.*)""", re.DOTALL)


class _Statement(NamedTuple):
    """A header, or a key with its value, which may take several lines."""

    line: int
    text: str
    key: str
    sign: str
    value: str

    @property
    def is_header(self) -> bool:
        return self.text.startswith("[")


def respelled(key: str) -> str:
    return {"color": "colour"}.get(key.lower(), key.lower())


def on_line(number: int | None, fault: BoardError) -> BoardError:
    return BoardError("Line {number}: {fault}", number=number, fault=fault) if number else fault


def key_lines(text: str) -> dict[tuple[int, object], int]:
    """The line of each key, by `BoardError.where`. A bay as a whole has the line of its header."""
    lines: dict[tuple[int, object], int] = {}
    bay = 0
    for statement in _statements(text):
        if statement.is_header:
            lines.setdefault((0, statement.key), statement.line)
            bay += statement.key == "bay"
        lines.setdefault((bay, None if statement.is_header else statement.key), statement.line)
    return lines


def slips(text: str, error: tomllib.TOMLDecodeError) -> list[BoardError]:
    """Every slip in a text that is not TOML. Where none is recognised, the line that `error` names."""
    lines = text.rstrip().split("\n")
    number = min(_line_of(error) or len(lines), len(lines))
    return list(_slips(text)) or [_unreadable(number, lines[number - 1].strip(), _general_advice())]


def _slips(text: str) -> Iterator[BoardError]:
    seen: dict[str, int] = {}
    in_bay = False
    for statement in _statements(text):
        line, key = statement.line, statement.key
        if statement.is_header and key:
            seen, in_bay = {}, True
            if not re.fullmatch(r"\[\[[^][]*]]", statement.text):
                yield on_line(line, single_brackets())
            continue
        if key in BAY_KEYS and (key in seen or not in_bay):
            seen, in_bay = {}, True
            yield on_line(line, forgotten_bay(key))
        elif key in seen and key in _EXAMPLES:
            yield BoardError(
                "The key {key} is on line {first} and again on line {second}: keep one of them.",
                key=key,
                first=seen[key],
                second=line,
            )
        seen[key] = line
        try:
            tomllib.loads(statement.text)
        except tomllib.TOMLDecodeError as error:
            offset = (_line_of(error) or 1) - 1
            yield _unreadable(line + offset, statement.text.split("\n")[offset], _advice(statement))


def _statements(text: str) -> Iterator[_Statement]:
    found: list[tuple[int, list[str]]] = []
    open_brackets = 0
    for number, line in enumerate(text.split("\n"), 1):
        line = "".join(_UP_TO_COMMENT.findall(line)[:1]).strip()
        if open_brackets > 0 and not re.match(r"\[|[^\W\d]", line):
            found[-1][1].append(line)
        elif line:
            found.append((number, [line]))
            open_brackets = 0
        open_brackets += line.count("[") - line.count("]")
    for number, lines in found:
        whole = "\n".join(lines).strip()
        key, sign, value = _KEY_AND_VALUE.findall(whole)[0]
        yield _Statement(number, whole, respelled(key), sign, value)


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


def _advice(statement: _Statement) -> BoardError:
    """What is wrong with one statement, and the line as it was probably meant."""
    _, _, key, sign, value = statement
    if key not in _EXAMPLES or "=" in re.sub(r'"[^"]*"', "", value):
        return _general_advice()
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


def _general_advice() -> BoardError:
    return BoardError(
        'give each key a line of its own, as in name = "garden" or boosters = [4, 13]. '
        "Begin a comment with #."
    )


def _line_of(error: tomllib.TOMLDecodeError) -> int | None:
    """None where the parser ran into the end of the text."""
    found = re.search(r"\(at line (\d+),", str(error))
    return int(found[1]) if found else None
