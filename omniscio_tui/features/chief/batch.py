"""Several changes on one card. Each is worded, checked and run by its own operation."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from omniscio_tui.core.feature import Feature
from omniscio_tui.core.operations import Caller, Kind, Operation, Preview, operation, preview
from omniscio_tui.model.chief import CHIEF
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import PERMANENT, Detail
from omniscio_tui.model.numbers import counted
from omniscio_tui.model.text import one_line

MOST_STEPS = 20
_NAME = "chief.batch"


class BatchStep(Struct, forbid_unknown_fields=True):
    operation: str
    arguments: dict[str, Any] = {}


class Batch(Feature):
    part_of = CHIEF

    @operation(_NAME, Kind.CHANGE, agents=["chief"], outside=True)
    async def run(
        self, steps: Annotated[list[BatchStep], Meta(min_length=1, max_length=MOST_STEPS)], caller: Caller
    ) -> list[Any]:
        """Ask once for several changes that do not depend on each other. Each is an operation and its arguments."""
        operations = self._operations(steps)
        all_or_nothing = not any(each.outside for each in operations)
        results: list[Any] = []
        try:
            async with self.core.db.transaction() if all_or_nothing else nullcontext():
                for each, step in zip(operations, steps, strict=True):
                    results.append(await each.run(step.arguments, caller))
        except OmniscioError as error:
            kept = "Nothing was done" if all_or_nothing or not results else "Those before it were done"
            raise OmniscioError(
                f"Number {len(results) + 1} did not work: {error.message} {kept}.", error.code
            ) from error
        return results

    @preview(_NAME)
    async def _preview(self, steps: list[BatchStep], caller: Caller) -> Preview:
        cards = [
            await each.preview(step.arguments, caller)
            for each, step in zip(self._operations(steps), steps, strict=True)
        ]
        if sum(card.costs_money for card in cards) > 1:
            raise OmniscioError("Ask for each thing that costs money by itself.", "refused")
        details = []
        for number, card in enumerate(cards, 1):
            details.append(Detail(str(number), one_line(card.title, 1000)))
            details += [replace(each, label=f"   {each.label}") for each in card.details]
        resolved = [
            {"operation": step.operation, "arguments": {**step.arguments, **(card.arguments or {})}}
            for step, card in zip(steps, cards, strict=True)
        ]
        # A long list scrolls, so its title carries the warning too.
        is_permanent = any(each.text.startswith(PERMANENT) for each in details)
        return Preview(
            f"Do {counted(len(cards), 'thing')}" + ", not all of which can be undone" * is_permanent,
            details,
            costs_money=any(card.costs_money for card in cards),
            basis=[card.basis for card in cards],
            arguments={"steps": resolved},
        )

    def _operations(self, steps: Sequence[BatchStep]) -> list[Operation]:
        operations = [self.core.registry.get(step.operation) for step in steps]
        for each in operations:
            self.core.registry.require_on(each)
            if "chief" not in each.agents or each.kind is not Kind.CHANGE or each.name == _NAME:
                raise OmniscioError(f"{each.name} cannot be part of a batch.", "refused")
        return operations
