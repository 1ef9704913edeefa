"""The ``hypergraph-ssl`` command. The library loads only when needed, so help is instant."""

import sys
from typing import Any

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import learning, structure


class Commands(click.Group):
    """Turns a user's mistake into a message and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        if hasattr(sys.stdout, "reconfigure"):  # a name that the terminal cannot show is no error
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.Exit, click.ClickException):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except MemoryError:
            raise click.ClickException("There is not enough memory for this input.") from None
        except (ValueError, OSError, ImportError) as error:
            raise click.ClickException(str(error)) from error
        except hs.ConvergenceError as error:
            raise click.ClickException(str(error)) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=Commands,
    commands=[*learning.COMMANDS, *structure.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(hs.__version__, prog_name="hypergraph-ssl")
def main() -> None:
    """Label papers, authors or points from a few known labels.

    \b
    Example:
      hypergraph-ssl demo --save papers.csv
      hypergraph-ssl label papers.csv --link Authors --text Title --text Abstract \\
          --label Topic --output labelled.csv
    """
