"""Recipes, and their two written forms: JSON for files, and plain text for the form."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from omniscio_tui.model.bad_input import in_plain_words
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import expanded
from omniscio_tui.model.jobs import Name, Prompt, RecipeMode, RunStatus, Short
from omniscio_tui.model.text import one_line

FILE_LIMIT = 4 * 1024 * 1024
MODES: dict[str, str] = {
    "one_session": "One after another, in one session",
    "session_per_step": "A session per step, each handed the last one's answer",
    "parallel": "All at once, a session each",
}
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
# With spaces it may be another template language's, so it is ours only if it names a parameter.
_SPACED_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}")
# A prompt's own line of this shape is written with one more backslash.
_DIVIDER = re.compile(r"^(\\*)(---[ \t]*(approve)?[ \t]*)$", re.MULTILINE | re.IGNORECASE)


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A prompt, in which {{name}} stands for a parameter. With `approval` it waits for the owner's yes."""

    prompt: Prompt
    approval: bool = False


Steps = Annotated[list[Step], Meta(min_length=1, max_length=50)]
Parameters = Annotated[dict[Name, Short], Meta(max_length=20)]


class Definition(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a recipe's file holds. It grants nothing: the allowance comes from whoever runs it."""

    name: Name
    description: Short = ""
    mode: RecipeMode = "one_session"
    parameters: Parameters = {}  # each one's default; empty if it must be given
    steps: Steps

    def check(self) -> None:
        if not one_line(self.name):
            raise OmniscioError("A recipe needs a name.")
        for name, default in self.parameters.items():
            if not re.fullmatch(r"\w+", name):
                raise OmniscioError(f"The parameter name {name!r} may hold only letters, digits and underscores.")
            if "\n" in default:
                raise OmniscioError(f"The default of {name} must be one line.")
        for number, step in enumerate(self.steps, 1):
            if not step.prompt.strip():
                raise OmniscioError(f"Step {number} is empty.")
            if unknown := [name for name in _PLACEHOLDER.findall(step.prompt) if name not in self.parameters]:
                raise OmniscioError(f"Step {number} uses {{{{{unknown[0]}}}}}, which is not among the parameters.")

    def filled(self, values: Mapping[str, str]) -> list[Step]:
        """The steps with their parameters put in. A value is never searched for further placeholders."""
        if unknown := sorted(values.keys() - self.parameters.keys()):
            raise OmniscioError(f"The recipe “{self.name}” has no parameter named {unknown[0]}.")
        given = {**self.parameters, **values}
        if missing := [name for name, value in given.items() if not value]:
            raise OmniscioError(f"The recipe “{self.name}” needs a value for {', '.join(missing)}.")
        return [
            Step(_SPACED_PLACEHOLDER.sub(lambda found: given.get(found[1], found[0]), each.prompt), each.approval)
            for each in self.steps
        ]

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Definition.__struct_fields__}


class Recipe(Definition, kw_only=True):
    id: str
    enabled: bool = True
    last_status: RunStatus | None = None


def to_json(recipes: Sequence[Definition]) -> str:
    """One recipe as an object, several as an array."""
    documents = [recipe.fields() for recipe in recipes]
    return msgspec.json.format(msgspec.json.encode(documents[0] if len(documents) == 1 else documents)).decode() + "\n"


def from_json(text: str) -> list[Definition]:
    try:
        # json names the line of a mistake, and encoding refuses halves of characters, which could not be stored.
        found = msgspec.json.decode(msgspec.json.encode(json.loads(text)), type=Definition | list[Definition])
    except json.JSONDecodeError as error:
        raise OmniscioError(
            f"That is not valid JSON: line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    except msgspec.ValidationError as error:
        raise OmniscioError(f"That is not a recipe. {in_plain_words(error)}") from error
    except RecursionError as error:
        raise OmniscioError("That is not a recipe: it is nested too deeply.") from error
    except ValueError as error:
        raise OmniscioError(f"That is not a recipe: {error}.") from error
    recipes: list[Definition] = found if isinstance(found, list) else [found]
    if not recipes:
        raise OmniscioError("That file holds no recipe.")
    for recipe in recipes:
        recipe.check()
    return recipes


def read_file(path: str) -> str:
    try:
        with expanded(path).open(encoding="utf-8-sig") as file:
            text = file.read(FILE_LIMIT + 1)
    except UnicodeDecodeError as error:
        raise OmniscioError(f"{path} must be saved as UTF-8.") from error
    except OSError as error:
        raise OmniscioError(f"Cannot read {path}: {error.strerror}.") from error
    if len(text) > FILE_LIMIT:
        raise OmniscioError(f"{path} is too large: the limit is 4 MB.")
    return text


def write_file(path: str, text: str) -> None:
    """Never over a file that is there."""
    try:
        with expanded(path).open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise OmniscioError(f"Cannot write {path}: {error.strerror}.") from error


def steps_to_text(steps: Sequence[Step]) -> str:
    lines = []
    for step in steps:
        lines += ["--- approve" if step.approval else "---", _DIVIDER.sub(r"\\\1\2", step.prompt)]
    return "\n".join(lines).removeprefix("---\n")


def steps_from_text(text: str) -> list[Step]:
    parts: list[tuple[bool, list[str]]] = [(False, [])]
    for line in text.split("\n"):
        divider = _DIVIDER.fullmatch(line)
        if divider and not divider[1]:
            parts.append((bool(divider[3]), []))
        else:
            parts[-1][1].append(line[1:] if divider else line)
    return [Step(prompt, approval) for approval, lines in parts if (prompt := "\n".join(lines).strip())]


def values_to_text(values: Mapping[str, str]) -> str:
    return "\n".join(f"{name} = {value}" if value else name for name, value in values.items())


def values_from_text(text: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in text.split("\n") if line.strip())
    return {name.strip(): value.strip() for name, _, value in pairs}
