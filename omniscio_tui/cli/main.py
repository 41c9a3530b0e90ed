"""Finds and runs a command. With none, it opens the screen."""

import sys
from importlib import import_module

import click

from omniscio_tui import __version__
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import PACKAGE
from omniscio_tui.model.text import one_line


class _Commands(click.Group):
    # A module's name cannot be a keyword or hold a hyphen, so `import_.py` is the command `import`.
    def _modules(self) -> dict[str, str]:
        stems = [path.stem for path in (PACKAGE / "cli" / "commands").glob("[a-z]*.py")]
        return {stem.rstrip("_").replace("_", "-"): stem for stem in stems}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (module := self._modules().get(cmd_name)):
            return None
        command: click.Command = import_module(f"omniscio_tui.cli.commands.{module}").command
        if ctx.resilient_parsing:  # a shell is asking for completions
            from omniscio_tui.cli.completion import add_offers

            add_offers(cmd_name, command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help" and not ctx.resilient_parsing:
            args = [*args[1:], "--help"]
        if args[0] not in self._modules() and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = get_close_matches(args[0], self._modules(), 1)
            advice = f"Did you mean {close[0]}?" if close else "`omniscio --help` lists them."
            raise click.UsageError(f"No such command {args[0]!r}. {advice}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each one's whole first sentence, which click would cut to fit a line."""
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.get_short_help_str(200)) for name, each in commands.items() if each])


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="omniscio")
@click.pass_context
def omniscio(context: click.Context) -> None:
    """Run many Claude sessions from one inbox. With no command, opens the screen."""
    if not context.invoked_subcommand:
        from omniscio_tui.cli.commands.open import command

        context.invoke(command)


def main() -> None:
    try:
        sys.exit(omniscio.main(prog_name="omniscio", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.NoSuchOption as error:
        _fail(f"{error.format_message()} For text that starts with a dash, put -- before it.", error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except OmniscioError as error:
        _fail(error.message, 1)
    except click.Abort:
        sys.exit(130)


def _fail(message: str, status: int) -> None:
    click.echo(f"omniscio: {one_line(message, 2000)}", err=True)
    sys.exit(status)
