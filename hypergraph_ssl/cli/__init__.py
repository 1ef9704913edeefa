"""The ``hypergraph-ssl`` command.

A command turns its options into a `Request`, has its `Run` read that into a `Source`, calls the
library, and has the `Run` deliver the result and the `Summary`.

Help must be instant, so nothing here imports numpy until a command runs. That is why `run` and the
commands import some modules inside their functions.
"""

import logging
import sys

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli.commands import COMMANDS
from hypergraph_ssl.cli.errors import in_terms_of_options

_INTERRUPTED = 130  # the exit code that shells give to Ctrl-C

# The summary tells what these warn of, in terms of options.
for _name in "hypergraph_ssl.learning.label", "hypergraph_ssl.bibliography.reading":
    logging.getLogger(_name).addHandler(logging.NullHandler())


class _Program(click.Group):
    """Turns a user's mistake into a message and an exit code."""

    def invoke(self, ctx: click.Context) -> object:
        if hasattr(sys.stdout, "reconfigure"):  # a name that the terminal cannot show is no error
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.Exit, click.ClickException):
            raise  # click deals with these itself
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except MemoryError:
            raise click.ClickException("There is not enough memory for this input.") from None
        except (ValueError, OSError, ImportError) as error:
            raise click.ClickException(in_terms_of_options(str(error))) from error
        except hs.ConvergenceError as error:  # naming it loads the solvers, so it comes last
            raise click.ClickException(str(error)) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in their own order, which click would sort


@click.group(
    cls=_Program,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(hs.__version__, prog_name="hypergraph-ssl")
def main() -> None:
    """Label papers, authors or points from a few known labels.

    \b
    Example:
      hypergraph-ssl demo --save papers.csv
      hypergraph-ssl label papers.csv --label Topic --output labelled.csv
    """
