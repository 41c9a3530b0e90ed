"""What holds for every page, checked for all of them at once: a new page is covered as soon as it is in the catalog."""

import json
import random
import subprocess

import pytest
from rich.cells import cell_len
from rich.color import ColorSystem

from omniscio_tui.features.channels import MessageStore
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.catalog import ACTIONS, PAGES
from omniscio_tui.model.channels import Message
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Toast
from omniscio_tui.ui.kit.rows import RowList
from omniscio_tui.ui.kit.words import pieces, plain
from tests.support.screen import SIZES

NARROW = (50, 24)
EVERY_PAGE = [page_id for page_id in PAGES if page_id != "example"]  # that one shows only under a tour
MARKUP = "[/] z [b + x"
HOSTILE = f"{MARKUP} \x1b[2J\x1b]0;title\x07 日本語 🇯🇵 👍🏽 e\u0301 [URL=http://h:80 FOO..."
PRINTABLE = HOSTILE.replace("\x1b[2J\x1b]0;title\x07", "")
# Operations that could take random text for a host's name, or change something outside the test's home.
REACHING_OUT = (
    *("host.check", "project.inspect", "project.add", "account.add", "account.update", "channel.test", "telegram."),
    *("email.send", "sms.send", "message.reply", "login.", "pending.approve", "inbox.answer", "settings.set"),
)


@pytest.fixture
async def lived_in(service, project, folder):
    """A home with something on most pages, all of it named to upset a screen. Gives the arguments that pages need."""
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "commit", "-qm", "Start", "--allow-empty"], cwd=folder, check=True)
    (folder / "[b + x 日本語.txt").write_text(HOSTILE)
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": {"[b + x": {"command": "false"}}}))
    call, effect = service.call, {"kind": "inbox", "title": HOSTILE, "body": HOSTILE}
    kept, archived = [await service.converse(project, HOSTILE) for _ in range(2)]
    await call("session.archive", ids=[archived.id])
    await call("bookmark.add", session_id=kept.id, label=HOSTILE)
    await call("session.send_later", id=kept.id, text=HOSTILE, when="tomorrow 9am")
    job = await call("cron.create", name=HOSTILE, schedule="0 9 * * *", effect=effect)
    await call("job.run", id=job.id)
    await call("automation.create", name=HOSTILE, trigger={"event": "failed", "contains": HOSTILE}, effect=effect)
    await call("task.create", text=HOSTILE)
    await call("reminder.create", text=HOSTILE, when="tomorrow 9am")
    await call("note.create", name="[b + x 日本語 🇯🇵", text=HOSTILE)
    await call("memory.add", text=HOSTILE, project=project.id)
    await call("account.add_key", name=PRINTABLE[:30], key="sk-ant-made-up-1111", check=False)
    await service.core.use(Notices).post(HOSTILE, HOSTILE)
    mail = Message(
        channel="email", name=HOSTILE, address="a@example.org", subject=HOSTILE, text=HOSTILE, at=job.next_at
    )
    await service.core.use(MessageStore).receive(mail)
    return {page_id: {"session_id": kept.id} for page_id in ("changes", "mcp")}


async def show(screen, page_id, arguments=None):
    screen.app.attempt(screen.app.open_page, page_id, **(arguments or {}).get(page_id, {}))
    await screen.until(lambda: screen.app.frame.page_id == page_id)
    if page_id == "search" and arguments:
        await screen.type("FOO")


def is_drawn_cleanly(screen):
    lines = [strip.text for strip in screen.app.screen._compositor.render_strips()]
    return {cell_len(line) for line in lines} == {screen.app.size.width} and not {"\x1b", "\x07"} & {*"".join(lines)}


@pytest.mark.parametrize("size", [*SIZES, NARROW], ids=str)
async def test_a_page_has_the_focus_shows_outside_text_as_text_and_is_left_with_escape(
    service, lived_in, open_screen, size
):
    screen = await open_screen(size=size)
    app, showing_it = screen.app, set()
    for page_id in EVERY_PAGE:
        await show(screen, page_id, lived_in)
        assert app.frame.page in app.frame.focus_path and app.focused.region.area, page_id
        assert is_drawn_cleanly(screen), page_id
        if "[b + x" in screen.text_of("#work"):
            showing_it.add(page_id)
        await screen.press("escape")
        assert app.current_chat if page_id in lived_in else app.focused.id == "sidebar", page_id
    service.core.bus.publish(Toast(f"Toast {HOSTILE}"))
    await screen.sees(f"Toast {MARKUP}")
    assert is_drawn_cleanly(screen)
    filled = "accounts automations bookmarks cron inbox mempalace messages put_away reminders runs scheduled sessions"
    assert showing_it >= {*filled.split(), "tasks", "vault", "search", "changes", "mcp"}


async def test_an_empty_page_says_so_in_full_and_names_the_key_that_fills_it(open_screen):
    screen, empty = await open_screen(size=NARROW), []
    for page_id in (page.id for page in PAGES.values() if page.listed):
        await show(screen, page_id)
        if isinstance(rows := screen.app.focused, RowList) and not rows.rows:
            empty.append(page_id)
            drawn = " ".join(screen.text_of(rows).split())
            assert drawn.startswith("▌") and all(word in drawn for word in plain(rows.empty).split()), page_id
            assert any(action for _, _, action in pieces(rows.empty)), page_id
            assert "…" not in screen.text_of("#work") and not screen.app.keys.applies("filter.start"), page_id
    assert {"approvals", "put_away", "runs", "usage"} < set(empty)


def drawn(screen, region):
    strips = screen.app.screen._compositor.render_strips()[region.y : region.bottom]
    return [segment for strip in strips for segment in strip.crop(region.x, region.right)]


def contrast(style):
    """As WCAG defines it."""

    def luminance(colour):
        parts = [part / 255 for part in colour.get_truecolor()]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05

    darker, lighter = sorted(map(luminance, (style.color, style.bgcolor)))
    return lighter / darker


async def test_in_both_themes_words_are_readable_and_the_focus_shows(service, lived_in, screen):
    app, faint = screen.app, {}
    app.console._color_system = ColorSystem.TRUECOLOR

    def look():
        for text, style, _ in drawn(screen, app.size.region):
            if any(map(str.isalnum, text)) and contrast(style) < 4.5:
                faint[app.theme, style.color.name, style.bgcolor.name] = text, round(contrast(style), 2)

    for theme in ("dark", "light"):
        await service.call("settings.set", values={"theme": theme})
        await screen.until(lambda theme=theme: app.theme == theme)
        for page_id in ("inbox", "changes", "history", "manual", "messages", "reminders", "runs", "settings", "vault"):
            await show(screen, page_id, lived_in)
            for widget in [each for each in app.screen.focus_chain if app.frame.page in each.ancestors_with_self]:
                app.screen.set_focus(None)
                await screen.settle()
                without, width = drawn(screen, widget.region), widget.size.width
                app.screen.set_focus(widget)
                await screen.settle()
                assert drawn(screen, widget.region) != without, (page_id, widget)
                assert widget.size.width == width, (page_id, widget)  # or its words would wrap anew
                look()
    assert faint == {}


async def test_enter_takes_up_an_empty_pages_offer_that_has_no_key(open_screen):
    screen = await open_screen("messages")
    await screen.sees("enter Integrations")
    await screen.press("enter")
    await screen.until(lambda: screen.app.frame.page_id == "settings")


async def test_random_keys_crash_no_page(service, lived_in, screen, monkeypatch):
    monkeypatch.setattr(screen.app, "run_in_terminal", lambda *_, **__: 0)
    call = service.core.registry.call

    async def fenced(operation, *rest):
        if operation.startswith(REACHING_OUT):
            raise OmniscioError("Not in this test.")
        return await call(operation, *rest)

    monkeypatch.setattr(service.core.registry, "call", fenced)
    keys = [*"nedsrmtx/.?y1", "space", "delete", "tab", "down", "up", "right", *["enter", "escape"] * 2]
    for page_id in EVERY_PAGE:
        chance = random.Random(page_id)
        await show(screen, page_id, lived_in)
        screen.send(*chance.choices(keys, k=12))
        await screen.settle()
        assert screen.app._exception is None, page_id
        for _ in range(6):
            if screen.app.screen.is_modal:
                await screen.press("y" if "Discard it?" in screen.text else "escape")
        assert not screen.app.screen.is_modal and screen.app.focused, page_id


def test_the_same_thing_has_the_same_key_everywhere():
    usual = {
        "n": {"New", "New note", "Add", "Write"},
        "e": {"Edit"},
        "m": {"Rename"},
        "t": {"On or off", "On/off"},
        "slash": {"Filter", "Search"},
        "delete": {"Delete", "Remove", "Forget", "Discard"},
    }
    odd = [
        action.id
        for action in ACTIONS.values()
        for key, labels in usual.items()
        if action.label in labels and action.keys and key not in action.keys
    ]
    assert odd == []
