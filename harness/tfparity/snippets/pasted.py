"""Reads a pasted file: takes the code out of the prose and Markdown around it, and tells which binding it is for."""

import itertools
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from tfparity.bindings import BINDINGS, USUAL
from tfparity.errors import UsageError
from tfparity.snippets.language import Language, enclosing, languages

LIMIT = 1 << 16
"""Characters: the most that a GitHub issue can hold."""
LAST_VALUE = "lastValue"

_TAGS = {tag: name for name in languages() for tag in BINDINGS[name].fences}
_QUOTE = re.compile(r"(?m)^ ?(?:> ?)+")
# People also begin the code on the line of the opening fence, and end it on that of the closing one.
_FENCE = re.compile(r"(?ms)^[ \t]*(`{3,}+|~{3,}+)(?:[ \t]*+([\w#+-]*+)[^\n(;{]*\n)?(.*?)(?:\1[`~]*[ \t]*$|\Z)")
_REMARK = re.compile(r"(?m)(?<=\);)[ \t]*(<[-=]+.*|\"$)")
_SPAN = re.compile(r"(?s)(`{1,3}+)(.+?)\1")
_SPAN_ON_ITS_OWN = re.compile(r"(?m)^[ \t]*`{1,2}(?!`)([^`]+)`{1,2}[ \t]*$")
_COMMENT = re.compile(r"(?ms)^[ \t]*/\*.*?\*/")
_LEAD_IN = re.compile(r"(?m)^[A-Z][\w', ]*: (?=.*\);[ \t]*$)")
_HEADING = re.compile(r"#{1,6} |\*\*\w")
_NOTE = re.compile(r"(?:@[A-Z][\w.]*(?:\(.*\))?|\[[A-Z][\w.]*(?:[(,].*)?\]|#(?:if|else|elif|endif)\b.*)$")
_SENTENCE = re.compile(r"[-*] |\d+\. |at \S+\(|[A-Z][\w']*,? (?:[a-z']+,? ){2}|.*:$|.*\w[.?!]$")
_UNFINISHED = re.compile(r".*(?:[({\[=]|=>|->)$|(?:if|else|for|foreach|while|try|catch|finally|do|using)\b\s*(?:\(|$)")
# Web pages indent with these, which no compiler takes everywhere.
_INVISIBLE = re.compile("\xa0|\u200b|\ufeff".encode())
# Two words in a row are prose, such as "x is wrong", even where they would parse.
_BARE = re.compile(
    r"(?P<lead>[\s>`]*)(?!(?:(?!//).)*\w(?<!\bnew) +\w)(?P<value>[-!(]*(?P<name>[A-Za-z_]\w*)[^;`]*?);?(?P<trail>\s*(?://.*|`*\s*))"
)
_LONGEST_BARE = 300
_ENDINGS = ("", "\n;", "\n}", "\n}\n}", "\n}\n}\n}")


def read(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig", errors="surrogateescape") as opened:
            text = opened.read(LIMIT + 1)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    if len(text) > LIMIT:
        raise UsageError(f"{file} is longer than a snippet may be ({LIMIT:,} characters)")
    if re.search("[\0\udc80-\udcff]", text):
        raise UsageError(f"{file} is not UTF-8 text: save it as UTF-8")
    return text


def code_of(text: str) -> tuple[str, str | None]:
    """The code, and the binding that its fence names."""
    text = _with_last_value(text)
    if any(language.accepts(text) for language in languages().values()):
        return text, None
    text = _REMARK.sub(r" // \1", _QUOTE.sub("", text))
    blocks = [(_TAGS.get(tag.lower(), tag), textwrap.dedent(body)) for _, tag, body in _FENCE.findall(text)]
    # A stack trace is often fenced with the language's tag too, and a build file with none.
    code = [(tag, body) for tag, body in blocks if _has_statement(body)]
    if named := next((tag for tag, _ in code if tag in languages()), None):
        return _joined([body for tag, body in code if tag == named]), named
    if code:
        return _joined([body for tag, body in code if not tag] or [body for _, body in code]), None
    rest = _FENCE.sub("\n# \n", text)
    unfenced = textwrap.dedent("\n".join(_code_lines(_SPAN_ON_ITS_OWN.sub(r"\1", rest))))
    if _has_statement(unfenced):
        return unfenced, None
    # What is left is a call within a sentence, or an expression with no semicolon.
    pieces = [*blocks, *(("", body) for _, body in _SPAN.findall(rest)), ("", unfenced), ("", rest)]
    for tag, body in sorted(pieces, key=lambda piece: not _has_statement(piece[1])):
        if tag in ("", *languages()) and any(one.accepts(f"{body}\n;") for one in languages().values()):
            return body, tag or None
    return unfenced, None


def _joined(blocks: list[str]) -> str:
    """A block of loose statements that declares a variable anew begins another example, which gets its own method."""
    for language in languages().values():
        examples, declared = [""], set[bytes | None]()
        for block in blocks:
            found = language.parse(f"class C {{ {language.method.format('m')} {{\n{block}\n}} }}")
            if found["root"][0].has_error:
                break
            own = (name for name in found["assigned"] if enclosing(name, found["block"]) == found["block"][0])
            names = {name.text for name in own if name.parent and name.parent.type == "variable_declarator"}
            if names & declared:
                examples, declared = [*examples, ""], set()
            examples[-1] += f"{block}\n"
            declared |= names
        else:
            if len(examples) > 1:
                return "\n".join(
                    f"{language.method.format(f'example{n}')} {{\n{each}}}" for n, each in enumerate(examples, 1)
                )
    return "\n".join(blocks)


def _with_last_value(text: str) -> str:
    """Code may end as in a notebook, with a bare `a + b`. No compiler takes that, so it is assigned to a variable."""
    lines = text.split("\n")
    code = [index for index, line in enumerate(lines) if line.rstrip().endswith((";", "{", "}"))]
    last = code[-1] if code else -1
    following = [
        index for index in range(last + 1, len(lines)) if lines[index].strip(" `\r") and "```" not in lines[index]
    ]
    for index in (following[:1] if code else following) + code[-1:]:
        before, found = "\n".join(lines[:index]), len(lines[index]) < _LONGEST_BARE and _BARE.fullmatch(lines[index])
        if not found or not (found["name"] in ("tf", "np") or re.search(rf"\b{found['name']} *=", before)):
            continue
        statement = f"var {LAST_VALUE} = {found['value']};"
        parsed = (one.parse(statement) for one in languages().values() if one.accepts(statement))
        if any(node.end_byte == len(statement.encode()) - 1 for each in parsed for node in each["value"]):
            return "\n".join([*lines[:index], found["lead"] + statement + found["trail"], *lines[index + 1 :]])
    return text


def _has_statement(text: str) -> bool:
    """One that is cut short counts too, so that the compiler tells of it."""
    parsed = (language.parse(text) for language in languages().values())
    whole = any(not n.has_error for found in parsed for n in found["statement"] + found["import"] + found["method"])
    return whole or re.search(r"(?m)\);[ \t]*$", text) is not None


def _code_lines(text: str) -> Iterator[str]:
    """Leaves out the prose between statements. Whatever stands within a statement or a block is kept."""
    lines = [line for line in _LEAD_IN.sub("", _COMMENT.sub("", text)).split("\n") if line.strip()]
    depth, unfinished, after_code = 0, False, False
    for line, following in itertools.pairwise([*lines, ""]):
        bare = languages()[USUAL.name].bare(line).strip()
        if _HEADING.match(bare):
            depth, unfinished, after_code = 0, False, False
        elif not bare or _NOTE.match(bare):
            yield line
        elif after_code := bool(depth or unfinished or _begins_code(bare, following.strip(), after_code)):
            depth = max(0, depth + sum(map(bare.count, "({")) - sum(map(bare.count, ")}")))
            unfinished = not bare.endswith((";", "{", "}")) and _goes_on(bare, following.strip())
            yield line


def _goes_on(line: str, following: str) -> bool:
    return bool(_UNFINISHED.match(line) or re.match(r"[{?:+]|\.\w|=>|throws\b", following))


def _begins_code(line: str, following: str, after_code: bool) -> bool:
    if any(language.accepts(line) for language in languages().values()):
        return True
    if _SENTENCE.match(line) or not re.search(r"[({}=]|\b(?:class|namespace)\b|^(?:else|try|do|finally)$", line):
        return False
    # The last two are for the compiler to refuse: left out, they would turn broken code into a pass.
    opens = line.count("(") + line.count("{") > line.count(")") + line.count("}")
    lacks_semicolon = (after_code or following.endswith(";")) and _has_statement(line + ";")
    return opens or _goes_on(line, following) or line.endswith((";", "}")) or lacks_semicolon


def completed(code: str, language: Language) -> str:
    """Without invisible characters outside literals, and with the last semicolon or braces that it lacks."""
    prose = [node.byte_range for node in language.parse(code)["prose"]]
    plain = _INVISIBLE.sub(lambda m: m[0] if any(a <= m.start() < b for a, b in prose) else b" ", code.encode())
    code = plain.decode().rstrip()
    return next((code + ending for ending in _ENDINGS if language.accepts(code + ending)), code)


def binding_of(file: Path, code: str, fence: str | None) -> str | None:
    signs = [name for name, language in languages().items() if re.search(language.signs, language.bare(code))]
    return fence or _TAGS.get(file.suffix[1:].lower()) or (signs[0] if len(signs) == 1 else None)
