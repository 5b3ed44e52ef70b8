"""The cell magic %%sd."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from ._errors import Error
from ._session import Script, Session

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_shared: Session | None = None


def notebook(*, reset: bool = False, seed: int = 0) -> Session:
    """Returns the session that %%sd cells share. With reset, that is a new one, which starts from the seed."""
    global _shared
    if reset or _shared is None or _shared._handle.process.ended:
        _shared = Session(seed=seed)
    return _shared


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Adds %%sd to IPython. `%load_ext sdc` calls this, and so does the first `import sdc`."""
    from IPython.core.magic import no_var_expand
    from IPython.display import HTML, display

    def sd(line: str, cell: str) -> None:
        """Runs a cell in sdc.notebook(), and shows its pictures, tables and plots.

        The first line may give inputs, as to Script.run: %%sd T=5, seen=frame["noise"]
        """
        inputs = shell.ev(f"(lambda inputs={{}}, /, **named: {{**inputs, **named}})({line}\n)")
        try:
            # The empty line stands for the magic's own, so that errors have the cell's line numbers.
            reply, shown = notebook()._enter(Script("\n" + cell, "<cell>"), inputs, "html")
            if any(shown):
                display(HTML(shown[0]))
            reply.report()
        except Error as error:
            lines = str(error).splitlines()
            vars(error)["_render_traceback_"] = lambda: lines  # the place that matters is in the cell
            raise

    shell.magics_manager.register_function(no_var_expand(sd), "cell", "sd")


def register_if_in_ipython() -> None:
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell:
        load_ipython_extension(shell)
