"""This interpreter's sdc process, and the frames that go to and from it. internal/pipe/frame.go has their layout."""

from __future__ import annotations

import array
import atexit
import contextlib
import io
import itertools
import json
import os
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np

from ._errors import ProcessError

Bytes = bytes | memoryview

_REQUEST = struct.Struct("=BQQQQ")
_REPLY = struct.Struct("=QQ")
_MARK = b"\x01"
_SMALL = 1 << 16
_LARGE = 1 << 20


def binary() -> str:
    """Returns the path of the sdc command: $SDC_BINARY, or else the one in this package."""
    bundled = Path(__file__).parent / "bin" / ("sdc.exe" if sys.platform == "win32" else "sdc")
    return os.environ.get("SDC_BINARY") or str(bundled)


class Handle:
    """The id of something that the process keeps for as long as this object lives."""

    __slots__ = ("id", "process")

    def __init__(self, process: Process, id: int) -> None:
        self.process = process
        self.id = id

    def __del__(self) -> None:
        self.process.released.append(self.id)

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a session or a function cannot be copied or pickled, but its Script can")


class Process:
    """Requests from several threads take turns."""

    def __init__(self) -> None:
        self.released: list[int] = []
        self.ended = ""  # why, once it has
        self._ids = itertools.count(1)
        self._turn = threading.Lock()
        self._unanswered = 0  # the most bytes that the process may still be waiting for, until a reply is all read
        self._recovered: threading.Event | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            # In a group of its own, it does not get the Ctrl-C that is meant for one call.
            self.child = subprocess.Popen(
                [binary(), "pipe"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._errors.close()
            raise ProcessError(f"cannot start sdc: {error}") from None
        self._to, self._from = cast(io.FileIO, self.child.stdin), cast(io.FileIO, self.child.stdout)
        if sys.platform == "linux":
            import fcntl

            for pipe in self._to, self._from:
                with contextlib.suppress(PermissionError):  # a larger pipe is only faster
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _LARGE)

    def exchange(self, header: bytes, parts: Sequence[Bytes]) -> tuple[Handle, bytes, Bytes]:
        """Sends a request. Returns the handle of whatever it made, and the header and the numbers of its reply."""
        with self._turn:
            if self._unanswered and not self.ended:
                self._recover().wait()
                self._unanswered, self._recovered = 0, None
            if self.ended:
                raise ProcessError(self.ended)
            handle = Handle(self, next(self._ids))
            try:
                self._send(handle.id, header, parts)
                reply, numbers = self._receive()
            except (BrokenPipeError, EOFError):
                raise self._died() from None
            except BaseException:
                self._recover()
                raise
            self._unanswered = 0
            return handle, reply, numbers

    def _send(self, id: int, header: bytes, parts: Sequence[Bytes]) -> None:
        released = array.array("d", self.released)
        size = sum(map(len, parts))
        prefix = _REQUEST.pack(1, len(header), len(released), len(released) + size // 8, id)
        pieces = (prefix, header, released.tobytes(), *parts, _MARK)
        self._unanswered = _REQUEST.size + len(header) + 8 * len(released) + size + 1
        for piece in pieces if size > _SMALL else (b"".join(pieces),):
            self._write(piece)
        self._unanswered = 1
        del self.released[: len(released)]

    def _write(self, data: Bytes) -> None:
        written = self._to.write(data)
        while written < len(data):
            written += self._to.write(memoryview(data)[written:])

    def _receive(self) -> tuple[bytes, Bytes]:
        data = b""
        while len(data) < _REPLY.size:
            data += self._read()
        size, count = _REPLY.unpack_from(data)
        start = _REPLY.size + size
        if len(data) == start + 8 * count:
            return data[_REPLY.size : start], data[start:]
        whole, filled = np.empty(start + 8 * count, np.uint8).data, len(data)
        whole[:filled] = data
        while filled < len(whole):
            more = self._from.readinto(whole[filled:])
            if not more:
                raise EOFError
            filled += more
        return bytes(whole[_REPLY.size : start]), whole[start:].toreadonly()

    def _read(self) -> bytes:
        data = self._from.read(_SMALL)
        if not data:
            raise EOFError
        return data

    def _recover(self) -> threading.Event:
        """Stops the request that was interrupted, and finds where the next reply will start.

        Other threads do it, since Ctrl-C cannot interrupt them in turn.
        """
        if self._recovered is None:
            done, token = threading.Event(), os.urandom(16).hex()
            threading.Thread(target=self._cancel, args=(self._unanswered, token), daemon=True).start()
            threading.Thread(target=self._skip_to, args=(token.encode(), done), daemon=True).start()
            self._recovered, self._unanswered = done, 1
        return self._recovered

    def _cancel(self, zeros: int, token: str) -> None:
        header = json.dumps({"op": "echo", "text": token}).encode()
        with contextlib.suppress(OSError, ValueError):  # the next request finds that the process has ended
            self._write(bytes(zeros))
            self._write(_REQUEST.pack(1, len(header), 0, 0, 0) + header + _MARK)

    def _skip_to(self, token: bytes, done: threading.Event) -> None:
        tail = b""
        with contextlib.suppress(OSError, ValueError, EOFError):
            while tail != token:
                tail = (tail + self._read())[-len(token) :]
        done.set()

    def _died(self) -> ProcessError:
        status = self.child.wait()
        self._errors.seek(0)
        said = self._errors.read(4000).decode(errors="replace").strip()
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        self.disown(f"the sdc process {how}, and its sessions are lost: run the script again\n{said}".strip())
        return ProcessError(self.ended)

    def disown(self, why: str) -> None:
        """Closes this end of the pipes. The process ends when nobody holds them."""
        self.ended = why
        for file in self._to, self._from, self._errors:
            file.close()


_current: Process | None = None
_starting = threading.Lock()


def current() -> Process:
    """Returns the process for a new session, which it starts if none is running."""
    global _current
    with _starting:
        if _current is None or _current.ended or _current.child.poll() is not None:
            _current = Process()
        return _current


@atexit.register
def _stop() -> None:
    if _current is not None:
        _current.child.kill()
        _current.child.wait()
        _current.disown("Python is exiting")


def _leave_to_parent() -> None:
    global _current, _starting
    if _current is not None:
        _current.disown("this session belongs to the process that forked this one: run the script again here")
        _current._turn = threading.Lock()  # a thread of the parent may have held it
        _current.child.returncode = 0  # it is no child of this process
    _current, _starting = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_to_parent)
