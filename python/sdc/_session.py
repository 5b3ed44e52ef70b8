"""Scripts, sessions and functions."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ._arrays import encode, pack_number
from ._errors import Error
from ._gaussians import Gaussians
from ._process import Bytes, Handle, Process, current
from ._replies import Numbers, Reply, parse
from ._results import Verdict
from ._table import Label, Table

Inputs = Mapping[str, object]

# The process keeps these results, so that as arguments they still have their wires and their range.
_KEPT = (Table, Gaussians)


def _request(process: Process, inputs: Inputs | None = None, **fields: object) -> tuple[Handle, Reply, list[Any]]:
    """Sends a request, and returns what came of it, errors too."""
    parts: list[Bytes] = []
    arrays = [f'{{"name":{json.dumps(name)},{encode(name, value, parts)}}}' for name, value in (inputs or {}).items()]
    header = f'{json.dumps(fields | {"folder": os.getcwd()}, allow_nan=False)[:-1]},"arrays":[{",".join(arrays)}]}}'
    handle, described, numbers = process.exchange(header.encode(), parts)
    reply = parse(described)
    return handle, reply, reply.results(numbers)


def _ask(process: Process, inputs: Inputs | None = None, **fields: object) -> tuple[Handle, list[Any]]:
    handle, reply, results = _request(process, inputs, **fields)
    reply.report()
    return handle, results


def compile(text: str, name: str = "<script>", *, check: bool = True) -> Script:
    """Returns the script of a text. Its name appears in errors, and the files that it names are found relative to that.

    It is checked as it is written. Pass check=False if it is valid only once it has its inputs, as when they replace
    a `load` of a file that is not there.
    """
    if check:
        _ask(current(), op="compile", name=str(name), text=_text(text))
    return Script(text, str(name))


def load(path: str | os.PathLike[str], *, check: bool = True) -> Script:
    """Is `compile` for the script in a file."""
    name = os.path.abspath(path)
    return compile(_ask(current(), op="read", name=name)[1][0], name, check=check)


def _text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"source text is a str, not {type(text).__name__}")
    return text


@dataclass(frozen=True)
class Script:
    """A script. Its runs are independent of one another."""

    text: str = field(repr=False)
    name: str

    def run(self, inputs: Inputs | None = None, /, *, seed: int = 0, **named: object) -> Session:
        """Runs the declarations, loops and fits, and skips print, check, prove and simplify.

        Each input replaces the wire, const, table, param or data of its name. The mapping is for names that cannot be
        keywords, such as "lib.T" and "seed".
        """
        return Session(seed=seed).run(self, {**(inputs or {}), **named})

    def verdicts(self, inputs: Inputs | None = None, /, *, seed: int = 0, **named: object) -> list[Verdict]:
        """Runs the whole script, and returns the verdict of each check and prove."""
        results = Session(seed=seed).exec(self, {**(inputs or {}), **named})
        return [result for result in results if isinstance(result, Verdict)]

    def __str__(self) -> str:
        return self.text


class Session:
    """What some statements have declared. A new one has nothing.

    The limits are those of the command's flags: memory in bytes, work in operations, and threads. 0 is the default.
    """

    def __init__(self, *, seed: int = 0, memory: float = 0, work: float = 0, threads: int = 0) -> None:
        limits = {"memory": int(min(memory, 2**62)), "work": float(min(work, 1e300)), "threads": int(threads)}
        self._handle, _ = _ask(current(), None, op="open", seed=int(seed) % 2**64, **limits)

    def _ask(self, op: str, text: str) -> tuple[Handle, list[Any]]:
        return _ask(self._handle.process, op=op, of=self._handle.id, text=_text(text))

    def _enter(self, script: Script | str, inputs: Inputs, show: str) -> tuple[Reply, list[Any]]:
        name, text = (script.name, script.text) if isinstance(script, Script) else ("<statements>", _text(script))
        handle = self._handle
        _, reply, results = _request(handle.process, inputs, op="exec", of=handle.id, name=name, text=text, show=show)
        return reply, results

    def run(self, script: Script | str, inputs: Inputs | None = None, /, **named: object) -> Session:
        """Is `Script.run` in this session, and returns it. The statements may use and hide what it has declared."""
        self._enter(script, {**(inputs or {}), **named}, "")[0].report()
        return self

    def exec(self, script: Script | str, inputs: Inputs | None = None, /, **named: object) -> list[Any]:
        """Is `run` without skipping anything. It returns what is printed, and the verdict of each claim."""
        reply, results = self._enter(script, {**(inputs or {}), **named}, "results")
        reply.report()
        return results

    def eval(self, expression: str) -> Table | Any:
        """Returns a Table for a diagram or a number, and otherwise Gaussians, Marginals, a Fit or a point.

        An argmax or a sample on one wire is its label. On several it is a tuple of them, and so is data.
        On a real wire it is a number or an array.
        """
        handle, (result,) = self._ask("eval", expression)
        if type(result) in _KEPT:
            result._handle, result._session = handle, self._handle
        return result

    def labels(self, expression: str) -> list[Label | None]:
        """Returns the labels of any point, of data, or of a record of points. None is a missing value."""
        return list(self._ask("labels", expression)[1][0])

    def check(self, claim: str) -> Verdict:
        """Compares the two sides of a claim such as "a == b", by their numbers."""
        return self._judge("check", claim)

    def prove(self, claim: str) -> Verdict:
        """Tries to prove a claim for all tables."""
        return self._judge("prove", claim)

    def _judge(self, keyword: str, claim: str) -> Verdict:
        verdict: Verdict = self.exec(Script(f"{keyword} {_text(claim)}", "<claim>"))[0]
        return verdict

    def function(self, name: str) -> Function:
        """Returns a def of the script or the library. Types that its arguments do not tell go as in "softmax[1, S]"."""
        handle, parameters = self._ask("function", name)
        return Function(name, tuple(parameters), handle, self._handle)


class Function:
    """A def. Its first call with each kind of arguments checks and plans it, and later ones only compute."""

    def __init__(self, name: str, parameters: tuple[str, ...], handle: Handle, session: Handle) -> None:
        self.name = name
        self.parameters = parameters
        self._handle = handle
        self._session = session
        self._start = f'{{"op":"call","of":{handle.id},"arrays":[{{'

    def __call__(self, *args: object, **named: object) -> Table | Any:
        """Takes a Table or an array for a diagram, labels for a point, a list for data, and numbers."""
        if named or len(args) != len(self.parameters):
            args = self._in_order(args, named)
        parts: list[Bytes] = []
        arrays = []
        for name, arg in zip(self.parameters, args, strict=True):
            if isinstance(arg, _KEPT) and arg._session is self._session and arg._handle:
                parts.append(pack_number(arg._handle.id))
                arrays.append('"isResult":true,"count":1')
            else:
                arrays.append(encode(name, arg, parts))
        header = self._start + "},{".join(arrays) + "}]}" if args else self._start[:-1] + "]}"
        handle, described, numbers = self._handle.process.exchange(header.encode(), parts)
        reply = parse(described)
        reply.report()
        result = reply.readers[0](Numbers(numbers))
        if type(result) in _KEPT:
            result._handle, result._session = handle, self._session
        return result

    def _in_order(self, args: tuple[object, ...], named: dict[str, object]) -> tuple[object, ...]:
        rest = self.parameters[len(args) :]
        if len(args) > len(self.parameters) or set(named) != set(rest):
            given = ", ".join(["…"] * len(args) + list(named))
            raise Error(f"{self.name} takes ({', '.join(self.parameters)}), not ({given})")
        return args + tuple(named[name] for name in rest)

    def __repr__(self) -> str:
        return f"<Function {self.name}({', '.join(self.parameters)})>"
