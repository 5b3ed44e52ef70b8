"""Runs scripts of sdc, a language for string diagrams, on data from Python.

>>> import sdc
>>> session = sdc.compile("wire Sky = {rain, sun}  dist prior : Sky").run(prior=[0.3, 0.7])
>>> session.eval("prior")["rain"]
0.3
"""

from ._errors import Error, Notice, ProcessError
from ._gaussians import Gaussians, Normal, Term
from ._marginals import Marginals
from ._notebook import load_ipython_extension, notebook, register_if_in_ipython
from ._pymdp import from_pymdp
from ._results import Fit, Verdict
from ._session import Function, Script, Session, compile, load
from ._table import Label, Table, Wire

__all__ = [
    "Error",
    "Fit",
    "Function",
    "Gaussians",
    "Label",
    "Marginals",
    "Normal",
    "Notice",
    "ProcessError",
    "Script",
    "Session",
    "Table",
    "Term",
    "Verdict",
    "Wire",
    "compile",
    "from_pymdp",
    "load",
    "load_ipython_extension",
    "notebook",
]

register_if_in_ipython()
