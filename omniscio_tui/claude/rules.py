"""The CLI's permission rules for files."""

import re
from collections.abc import Iterable


def literal(path: object) -> str:
    """A path as a rule names it. Two slashes make it absolute."""
    return "/" + re.sub(r"[][*?\\()]", r"\\\g<0>", str(path))


def path_rules(tools: Iterable[str], paths: Iterable[object]) -> list[str]:
    """Rules that match each path, whatever characters it holds, and everything below it.

    "Read" covers every tool that reads files, and "Edit" every tool that writes them.
    """
    named = sorted(set(map(literal, paths)))
    return [f"{tool}({path}{below})" for tool in tools for path in named for below in ("", "/**")]
