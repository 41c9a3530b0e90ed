"""What a transcript and a document let you do with their text: step over links and code, copy and save."""

from textual.message import Message

from omniscio_tui.model.catalog import ACTIONS
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.numbers import counted
from omniscio_tui.ui.transcript.listing import source_of
from omniscio_tui.ui.transcript.palette import Marks
from omniscio_tui.ui.transcript.pointer import PointerView, Selection, selected_part
from omniscio_tui.ui.transcript.rows import Sheet, Spot, text_of
from omniscio_tui.ui.transcript.scroller import Line


class Reader(PointerView):
    def __init__(self, *, follows: bool, id: str | None, classes: str | None = None) -> None:
        super().__init__(follows=follows, id=id, classes=classes)
        self._cursor: int | None = None  # the sheet that the keyboard is on
        self._spot: Spot | None = None  # and the link, code block or step within it
        self._chosen: object = None

    def _link_message(self, url: str) -> Message:
        raise NotImplementedError

    async def _whole_text(self) -> tuple[str, str]:
        """The source of the sheet under the cursor, and a file suffix for it."""
        raise NotImplementedError

    async def _loaded_sheet(self, seq: int) -> Sheet | None:
        return self._sheet(seq)

    def _redraw(self) -> None:
        super()._redraw()
        if (chosen := (self._cursor, self._spot, self._selection is None)) != self._chosen and self.has_focus:
            self._chosen = chosen
            self.refresh_bindings()  # other actions apply now

    def _rewrap(self) -> None:
        super()._rewrap()
        self._spot = None

    def _locate(self) -> None:
        super()._locate()
        if chosen := self._spot:  # a code block grows as it streams in, and a step can go
            self._spot = next((spot for spot in self._spots() if spot.place == chosen.place), None)

    def _marks(self, line: Line) -> Marks:
        marks, spot = super()._marks(line), self._spot
        if not (spot and self.has_focus and line.seq == self._cursor and 0 <= line.line - spot.line < spot.height):
            return marks
        ranges, offset = list(marks.ranges), 0
        for text, _, link in line.row.body:
            if spot.kind != "link" or link == spot.link:
                ranges.append((offset, offset + len(text), "chosen" if spot.kind == "link" else "selected"))
            offset += len(text)
        return marks._replace(ranges=tuple(ranges))

    def _hint(self) -> str:
        return self._hovered or (self._spot.link if self._spot and self.has_focus else "")

    def on_focus(self) -> None:
        self._redraw_soon()

    def on_blur(self) -> None:
        self._redraw_soon()

    def _clicked(self, line: Line, link: str) -> None:
        self._cursor, self._spot = line.seq, None
        if link:
            self.post_message(self._link_message(link))
        self._redraw()

    def _selected(self) -> None:
        self.action_copy()

    def _spots(self) -> list[Spot]:
        sheet = None if self._cursor is None else self._sheet(self._cursor)
        return sheet.spots if sheet else []

    def _step_spot(self, direction: int) -> None:
        """Moves to the next link, code block or step. Past the last one, the whole is chosen again."""
        spots = self._spots()
        if self._cursor is None or not spots:
            return
        if self._spot in spots:
            index = spots.index(self._spot) + direction
        else:
            shown = {line.line for line in self._scroller.lines if line.seq == self._cursor}
            near = [at for at, spot in enumerate(spots) if any(0 <= line - spot.line < spot.height for line in shown)]
            index = (near or range(len(spots)))[0 if direction > 0 else -1]
        self._selection, self._spot = None, spots[index] if 0 <= index < len(spots) else None
        if self._spot:
            self._scroller.reveal((self._cursor, self._spot.line), self._spot.height)
        self._redraw()

    def action_next_part(self) -> None:
        self._step_spot(1)

    def action_previous_part(self) -> None:
        self._step_spot(-1)

    def action_open(self) -> None:
        if self._spot and self._spot.link:
            self.post_message(self._link_message(self._spot.link))

    def action_deselect(self) -> None:
        self._selection = self._spot = None
        self._redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "next_part" | "previous_part":
                return bool(self._spots())
            case "open":
                return bool(self._spot and self._spot.link)
            case "deselect":
                return bool(self._selection or self._spot)
            case "copy" | "save":
                return self._selection is not None or self._cursor is not None
        return True

    async def _chosen_text(self) -> tuple[str, str]:
        """The selection, else the link or code block under the cursor, else all that the cursor is on."""
        if self._selection:
            chosen = await self._selected_text(self._selection), "txt"
        elif self._spot and self._spot.step is None:
            chosen = source_of(self._spot.code[1]) if self._spot.code else self._spot.link, "txt"
        else:
            chosen = await self._whole_text()
        if not chosen[0]:
            raise OmniscioError("There is no text here to copy or save.")
        return chosen

    async def _selected_text(self, selection: Selection) -> str:
        pieces: list[str] = []
        start, stop = selection
        for seq in range(start[0], stop[0] + 1):
            sheet, first = await self._loaded_sheet(seq), start[1] if seq == start[0] else 0
            for number, row in enumerate(sheet.rows_from(first) if sheet else (), first):
                if (part := selected_part(selection, Line(seq, number, row))) is None:
                    break
                if not row.wrapped:
                    listed = not row.fill and not part[0]
                    pieces += ["\n", *(span.text for span in row.lead if listed and span.look in ("bullet", "indent"))]
                pieces.append(text_of(row.body)[slice(*part)])
        return "".join(pieces).strip("\n")

    def action_copy(self) -> None:
        self._in_background(self._copy)

    async def _copy(self) -> None:
        text, _ = await self._chosen_text()
        self.app.copy_to_clipboard(text)
        # A terminal never says whether it took the text.
        size = counted(len(text), "character")
        action = f"{self.scope}.save"
        key = self.app.keys.name(action) or f"the command “{ACTIONS[action].label}”"
        self.notify(f"Sent {size} to your terminal's clipboard. If pasting fails, {key} saves a file.", markup=False)

    def action_save(self) -> None:
        self._in_background(self._save)

    async def _save(self) -> None:
        from omniscio_tui.ui.transcript.saving import save

        self.notify(f"Saved to {save(*await self._chosen_text())}", markup=False)
