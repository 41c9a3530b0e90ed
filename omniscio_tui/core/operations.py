"""How an operation is declared. Its signature is its typed input, and its docstring its plain-words summary."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_type_hints

import msgspec

from omniscio_tui.core.screens import Screen
from omniscio_tui.model.bad_input import in_plain_words
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail

F = TypeVar("F", bound=Callable[..., Awaitable[Any]])
# outside: a token holder, or a process under the service. session: an ordinary session, by its in-process tools.
Agent = Literal["outside", "ask", "chief", "page", "session"]
USUAL_AGENTS: tuple[Agent, ...] = ("outside", "ask", "chief")


class Kind(Enum):
    READ = "read"
    IMMEDIATE = "immediate"
    CHANGE = "change"
    OWNER = "owner only"


@dataclass(frozen=True)
class Caller:
    """Who asks. An operation that takes a `caller` parameter is told; after approval that is still the agent."""

    agent: Agent | None = None
    name: str = "You"
    session_id: str = ""
    screen: Screen | None = None

    @property
    def is_owner(self) -> bool:
        return self.agent is None


OWNER = Caller()


@dataclass(frozen=True)
class Preview:
    """What an agent's call would do, worded from its real arguments."""

    title: str
    details: Collection[Detail] = ()
    costs_money: bool = False
    basis: object = None  # the state that it would change; approval fails if this has moved on
    arguments: Mapping[str, Any] | None = None  # replace the given ones, such as "at 4" resolved to a moment
    ask_first: bool | None = None  # overrides the kind's rule


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Kind
    agents: Collection[Agent]
    route: str
    outside: bool


def operation(
    name: str, kind: Kind, *, agents: Collection[Agent] = USUAL_AGENTS, route: str = "", outside: bool = False
) -> Callable[[F], F]:
    """Declare a feature's method as an operation.

    `route` fixes its HTTP method and path, such as "GET /state". When approved or fired by a timer, an operation runs
    in one transaction with that fact, so exactly once. Mark it `outside` if it touches anything but the database or
    waits on another task: it then runs at most once.
    """

    def declare(method: F) -> F:
        method.__dict__["declaration"] = Declaration(name, kind, () if kind is Kind.OWNER else agents, route, outside)
        return method

    return declare


def preview(name: str) -> Callable[[F], F]:
    """Declare the method that words an agent's call. It takes any of the operation's parameters, and may refuse."""

    def declare(method: F) -> F:
        method.__dict__["previews"] = name
        return method

    return declare


class Operation:
    def __init__(self, method: Callable[..., Awaitable[Any]], previewer: Callable[..., Awaitable[Preview]] | None):
        declared: Declaration = method.__dict__["declaration"]
        self.name, self.kind, self.agents = declared.name, declared.kind, declared.agents
        self.route, self.outside = declared.route, declared.outside
        self.summary = " ".join((method.__doc__ or "").split())
        self._method, self._previewer = method, previewer
        if self.agents and self.kind is not Kind.READ and not previewer:
            raise TypeError(f"{self.name} is open to agents, so it needs a preview")

    @cached_property
    def input(self) -> type[msgspec.Struct]:
        hints = get_type_hints(self._method, include_extras=True)
        fields: list[tuple[str, Any, Any]] = []
        for name, parameter in inspect.signature(self._method).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:  # `Unpack` of a TypedDict, whose fields may each be left out
                fields += [(key, hint, None) for key, hint in get_type_hints(*get_args(hints[name])).items()]
            elif name != "caller":
                default = msgspec.NODEFAULT if parameter.default is parameter.empty else parameter.default
                fields.append((name, hints[name], default))
        title = self.name.title().replace(".", "").replace("_", "") + "Input"
        return msgspec.defstruct(title, fields, kw_only=True, forbid_unknown_fields=True)

    @cached_property
    def output(self) -> Any:
        return get_type_hints(self._method)["return"]

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        """A self-contained JSON Schema of the input."""
        definitions = msgspec.json.schema(self.input)["$defs"]
        schema: dict[str, Any] = definitions.pop(self.input.__name__)
        return schema | ({"$defs": definitions} if definitions else {})

    def parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return msgspec.structs.asdict(msgspec.convert(arguments, self.input, strict=False))
        except msgspec.ValidationError as error:
            raise OmniscioError(in_plain_words(error)) from error

    async def run(self, arguments: Mapping[str, Any], caller: Caller) -> Any:
        """Run it past the gate. Doors call `Registry.call` instead."""
        return await self._invoke(self._method, arguments, caller)

    async def preview(self, arguments: Mapping[str, Any], caller: Caller) -> Preview:
        if not self._previewer:
            return Preview(self.summary)
        described: Preview = await self._invoke(self._previewer, arguments, caller)
        return described

    async def _invoke(self, method: Callable[..., Any], arguments: Mapping[str, Any], caller: Caller) -> Any:
        given, taken = self.parse(arguments), inspect.signature(method).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values()):
            given = {name: value for name, value in given.items() if name in taken}
        return await method(**given, **({"caller": caller} if "caller" in taken else {}))
