"""The doors to operations. Each runs the errands, and gives the milliseconds of what it reaches, by name."""

import time

from benchmarks.trials import settled, timed
from benchmarks.wide.errands import ERRANDS
from omniscio_tui.core.operations import Kind
from omniscio_tui.core.routes import path_field, route_of


class Door:
    """A screen is open meanwhile, as it would be."""

    def __init__(self, world, operations):
        self._world, self._operations, self._times = world, operations, []

    def __iter__(self):
        with settled(self._world):
            for errand in ERRANDS:
                self.run(errand)
        return iter(self._times)

    def run(self, errand):
        errand(self._do, self._world)

    def _do(self, name, /, **arguments):
        operation = self._operations[name]
        if not self.reaches(operation):
            return self._world.call(name, **arguments) if Socket.reaches(operation) else None
        ms, result = self._time(operation, arguments)
        self._times.append((name, ms))
        return result


class Socket(Door):
    @staticmethod
    def reaches(operation):
        return "session" not in operation.agents  # those are a session's own tools

    def _time(self, operation, arguments):
        start = time.perf_counter()
        result = self._world.call(operation.name, **arguments)
        return 1000 * (time.perf_counter() - start), result


class _AgentsDoor(Door):
    """A change is timed with its approval."""

    def _time(self, operation, arguments):
        call = self._world.call
        waiting = {each["id"] for each in call("pending.list")}
        ms = self._ask(operation, arguments)
        if operation.kind is Kind.READ:
            return ms, call(operation.name, **arguments) if Socket.reaches(operation) else None
        for action in call("pending.list"):
            if action["id"] not in waiting and action["operation"] == operation.name:
                ms += timed(call, "pending.approve", id=action["id"])
                return ms, call("pending.get", id=action["id"])["result"]
        return ms, None


class Api(_AgentsDoor):
    @staticmethod
    def reaches(operation):
        return "outside" in operation.agents

    def _ask(self, operation, arguments):
        (method, path), given = route_of(operation), dict(arguments)
        return timed(self._world.request, method, path.format(id=given.pop(path_field(operation), "")), given)


class Tool(_AgentsDoor):
    """From the model's call to its seeing the result, through a real child."""

    @staticmethod
    def reaches(operation):
        return bool({"chief", "ask", "session"} & set(operation.agents))

    def run(self, errand):
        self._chats = {}  # else a chat's growth would slow the later errands
        super().run(errand)

    def _chat(self, agent):
        call = self._world.call
        if agent not in self._chats:
            if agent == "session":
                id = self._world.new_session()
            elif agent == "ask":
                id = call("instructions.interview")["id"]  # the only chat with a tool that Chief of Staff lacks
            else:
                call("session.send", id=(id := call("chief.new", text="Hello", route=False)["id"]), text="Hello")
            self._chats[agent] = call("session.wait", id=id)["id"]
        return self._chats[agent]

    def _ask(self, operation, arguments):
        agent = next(each for each in ("chief", "ask", "session") if each in operation.agents)
        if operation.name == "pending.get":  # an agent may read only what it asked for
            self._ask(self._operations["task.create"], {"text": "Wait"})
            arguments = {"id": self._world.call("pending.list")[-1]["id"]}
        if agent == "session":
            tool = operation.name.replace(".", "_")
        else:
            tool, arguments = "call", {"operation": operation.name, "arguments": arguments}
        before, after = self._world.cue(self._chat(agent), f"mcp__omniscio__{tool}", arguments)[-2:]
        if (result := after.tool_results()[-1]).get("is_error"):
            raise RuntimeError(f"{operation.name}: {result['content']}")
        return 1000 * (after.at - before.at)
