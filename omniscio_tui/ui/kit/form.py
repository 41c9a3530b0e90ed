"""A form declared as data. It stays open, with all that was typed, until saving succeeds."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.kit.drafts import RESTORED, Draft, Writing
from omniscio_tui.ui.kit.inputs import TextBox
from omniscio_tui.ui.kit.lines import LinesBox
from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.words import ACCENT, BAD, MUTED, Words, content, plain

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

Values = dict[str, Any]
Save = Callable[[Values], Awaitable[object]]
_TYPED = ("text", "lines")


class Field(Struct):
    name: str
    label: str
    kind: Literal["text", "lines", "secret", "choice", "toggle"] = "text"
    value: Any = ""
    help: str = ""
    placeholder: str = ""
    choices: dict[str, str] = {}  # each value's label
    required: bool = False


class _Choice(Part, can_focus=True):
    """One of a few values, or on and off: the arrows step through them, and Space or a click offers them all."""

    DEFAULT_CSS = """
    _Choice { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; text-overflow: ellipsis; }
    _Choice:focus { padding: 0 1 0 0; border-left: outer $primary; }
    """

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field = field
        self._labels: dict[Any, str] = {False: "○ Off", True: "● On"} if field.kind == "toggle" else field.choices
        self.value = field.value if field.value in self._labels else next(iter(self._labels), "")

    def render(self) -> Content:
        return content([("‹ ", ACCENT), self._labels.get(self.value, ""), (" ›", ACCENT)])

    def on_key(self, event: events.Key) -> None:
        if event.key == "space":
            self.on_click()
        elif event.key in ("left", "right"):
            self._step(1 if event.key == "right" else -1)

    def on_click(self) -> None:
        if len(self._labels) > 2:
            self.app.attempt(self._offer)
        else:
            self._step(1)

    def _step(self, by: int) -> None:
        if values := list(self._labels):
            self.value = values[(values.index(self.value) + by) % len(values)]
            self.refresh()

    async def _offer(self) -> None:
        if (chosen := await choose(self.app, self._field.label, self._labels, current=self.value)) is not None:
            self.value = chosen
            self.refresh()


def _control(field: Field) -> TextBox | LinesBox | _Choice:
    if field.kind in ("choice", "toggle"):
        return _Choice(field)
    if field.kind == "lines":
        return LinesBox(field.value, field.placeholder)
    return TextBox(str(field.value), field.placeholder, secret=field.kind == "secret")


class _Form(Writing[Values]):
    DEFAULT_CSS = "_Form .later, _Form #form-error { margin-top: 1; }"
    frame_rows = 9
    BINDINGS = [("up", "app.focus_previous"), ("down", "app.focus_next")]

    def __init__(
        self, app: Omniscio, title: Words, text: Words, fields: Sequence[Field], save: Save | None, accept: str
    ) -> None:
        is_one_line = len(fields) == 1 and fields[0].kind != "lines"
        super().__init__(title, {"dialog.accept" if is_one_line else "dialog.save": accept, "dialog.cancel": "Cancel"})
        self._text, self._save, self._saving = text, save, False
        if any(field.kind == "lines" for field in fields):  # a single line is soon typed again
            given = {field.name: str(field.value) for field in fields if field.kind in _TYPED}
            self.draft = Draft(app, plain(title), plain(text), given)
        kept = self.draft.read() if self.draft else {}
        self._controls = [
            (field, _control(replace(field, value=kept.get(field.name, field.value)))) for field in fields
        ]
        self._given = None if kept else self._typed
        self._error = Label(RESTORED if kept else "", id="form-error")

    @property
    def _typed(self) -> list[str]:
        return [control.value.strip() for field, control in self._controls if field.kind in _TYPED]

    def unsaved(self) -> Values:
        is_written = self._typed != self._given
        return {field.name: control.value for field, control in self._controls if is_written and field.kind != "secret"}

    def body(self) -> ComposeResult:
        parts: list[Any] = [Label(self._text)]
        for field, control in self._controls:
            control.id = f"field-{field.name}"
            caption: Words = [(field.label, "bold"), (f"  {field.help}", MUTED)]
            parts += [Label(caption, classes="later" if self._text or len(parts) > 1 else ""), control]
        yield from (VerticalScroll(*parts, can_focus=False), self._error)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "accept" and isinstance(self.focused, LinesBox))

    def action_accept(self) -> Awaitable[None] | None:
        """Enter goes to the next field, and from the last one saves."""
        if self.focused is self._controls[-1][1]:
            return self.action_save()
        self.focus_next()
        return None

    async def action_save(self) -> None:
        if self._saving:
            return
        values = {field.name: control.value for field, control in self._controls}
        self._saving = True
        try:
            for field, control in self._controls:
                if field.required and not str(control.value).strip():
                    self.set_focus(control)
                    raise OmniscioError(f"{field.label} is needed.")
            if self._save:
                self._error.show(("Working…", MUTED))
                await self._save(values)
        except OmniscioError as error:
            self._error.show((f"✗ {error.message}", BAD))
        else:
            self.finish(values)
        finally:
            self._saving = False


async def form(
    app: Omniscio,
    title: Words,
    fields: Sequence[Field],
    save: Save | None = None,
    *,
    text: Words = "",
    accept: str = "Save",
) -> Values | None:
    """The values by field name once `save` has taken them without an OmniscioError; None if cancelled."""
    return await _Form(app, title, text, fields, save, accept).ask(app)


async def rename(app: Omniscio, title: Words, name: str, save: Callable[[str], Awaitable[object]]) -> None:
    """Ask for a new name. One that `save` refuses stays there to be corrected."""
    field = Field("name", "Name", value=name, required=True)
    await form(app, title, [field], lambda values: save(values["name"]), accept="Rename")
