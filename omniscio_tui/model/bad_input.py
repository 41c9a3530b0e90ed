"""msgspec's complaints about an input, in words for a person."""

import re

_KINDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_WORDINGS = (
    (r"Expected `\w+` of length >= 1", "{place} cannot be empty"),
    (r"Expected `str` of length <= (\d+)", "{place} may have up to {0} characters"),
    (r"Expected `\w+` of length <= (\d+)", "{place} may have up to {0} items"),
    (r"Expected `\w+` >= (\S+)", "{place} must be at least {0}"),
    (r"Expected `\w+` > (\S+)", "{place} must be more than {0}"),
    (r"Expected `\w+` <= (\S+)", "{place} must be at most {0}"),
    (r"Expected `([\w |]+)`, got `\w+`", "{place} must be {0}"),
    (r"Invalid (?:enum )?value (.+)", "{place} cannot be {0}"),
    (r"Object missing required field `(.+)`", "{place} needs “{0}”"),
    (r"Object contains unknown field `(.+)`", "{place} has an unknown field, “{0}”"),
)


def in_plain_words(error: Exception) -> str:
    """A sentence that names the field as it is written in JSON."""
    complaint, _, where = str(error).partition(" - at ")
    path = where.partition("$")[2].strip(".`").removesuffix("[...]")
    within = "A name in " if where.startswith("`key`") else "A value in " if where.endswith("[...]`") else ""
    place = f"{within}“{path}”" if path else "The input"
    for pattern, wording in _WORDINGS:
        if found := re.fullmatch(pattern, complaint):
            said = " or ".join(_KINDS.get(word, word) for word in "".join(found.groups()).split(" | "))
            return wording.format(f"{int(said):,}" if re.fullmatch(r"\d{5,12}", said) else said, place=place) + "."
    return f"{place} is not valid: {complaint}."
