"""Our own two themes: one accent, and amber kept for what needs you."""

from textual.theme import Theme


def _theme(name: str, *, muted: str, line: str, **colours: str) -> Theme:
    accent = colours["primary"]
    return Theme(
        name,
        secondary=accent,
        accent=accent,
        dark=name == "dark",
        variables={
            **{f"text-{role}": colours[role] for role in ("primary", "warning", "error", "success")},
            "text": colours["foreground"],
            "text-muted": muted,
            "foreground-muted": muted,
            "border-blurred": line,
            "scrollbar": line,
            "scrollbar-background": colours["background"],
            "input-cursor-background": accent,
        },
        **colours,  # type: ignore[arg-type]
    )


THEMES = (
    _theme(
        "dark",
        primary="#8ab4f8",
        warning="#f2b84b",
        error="#f5858c",
        success="#7fcf9a",
        foreground="#dfe1e6",
        background="#15161a",
        surface="#1d1f24",
        panel="#292c33",
        muted="#a0a5b0",
        line="#41454f",
    ),
    _theme(
        "light",
        primary="#1f51bb",
        warning="#854e00",
        error="#b01f2e",
        success="#146637",
        foreground="#22252b",
        background="#fdfdfd",
        surface="#f1f2f4",
        panel="#e3e5e9",
        muted="#555b66",
        line="#bfc3cb",
    ),
)
