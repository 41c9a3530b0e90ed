"""Asides and Plain Speak."""

from omniscio_tui.model.catalog.kinds import Action, FeatureInfo, Hook, Page, Target

_PANEL, _PLAIN = ("aside_panel",), "plain_speak"

ENTRIES = (
    FeatureInfo(
        "asides",
        "Asides",
        "Ask a side question about a session, even while it works, without disturbing it or adding to its context.",
        "Work with Claude",
        "asides.md",
    ),
    Action("aside.toggle", "Aside", "Ask a side question without disturbing this session", ("f5",), footer=True),
    Action("aside_panel.dismiss", "Dismiss", "Close this aside and erase it", ("alt+d",), _PANEL),
    Action("aside_panel.promote", "Promote", "Carry this aside on as an ordinary session", ("alt+g",), _PANEL),
    Action(
        "aside_panel.new", "Start again", "Erase this aside and ask about the session as it is now", ("ctrl+n",), _PANEL
    ),
    Page("asides", "Asides", "The side questions that you have not dismissed"),
    Action("asides.dismiss", "Dismiss", "Erase this aside", ("delete",), ("asides",), footer=True),
    Target("asides-list", "The asides that you have not dismissed", "asides"),
    Page("example", "Example session", "What a tour shows of an aside and of Plain Speak", listed=False),
    Target("aside", "The panel in which you ask a side question about a session", "example"),
    FeatureInfo(
        _PLAIN,
        "Plain Speak",
        "Flip any answer between Claude's own words and a version without the jargon.",
        "Work with Claude",
        "plain-speak.md",
        setting="plain_speak_enabled",
    ),
    Action(
        "plain_speak.toggle",
        "⇄ Plain Speak",
        "Show the chosen or latest answer in plain words, or as it was",
        ("alt+p",),
        ("chat",),
        footer=True,
        feature=_PLAIN,
        rank=1,
    ),
    Hook("chat", "commands.plain_speak:offer", _PLAIN),
    Target("plain-speak-toggle", "The ⇄ beside an answer flips it to plain words and back", "example", _PLAIN),
)
