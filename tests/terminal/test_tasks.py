import asyncio

from omniscio_tui.ui.terminal.app import TerminalApp


async def test_tasks_start_in_the_usual_way_whatever_textual_has_set():
    loop = asyncio.get_running_loop()
    loop.set_task_factory(lambda loop, work, **options: asyncio.Task(work, loop=loop, **options))
    async with TerminalApp().run_test():
        assert loop.get_task_factory() is None
