"""The process that hosts one plugin and answers the app, one request at a time."""

import contextlib
import importlib
import json
import math
import os
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from . import wire
from .plugin import PluginError, ScientificPlugin
from .reasoner import Reasoner

PROTOCOL = 1
MARK = b"\n\x1escientific-agent\n"
"""On stdout, messages start here. On stderr, a request's log ends here."""
PROGRESS_SECONDS = 0.05
MAX_WORDS = 2000


class Worker:
    plugin: ScientificPlugin
    reasoner: Reasoner

    def __init__(self) -> None:
        # The protocol moves to descriptors of its own, so that no print, even from C, can reach it.
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        self.log = os.dup(2)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.pid = os.getpid()
        self.folder = Path.cwd()
        self.sending = threading.Lock()
        self.busy = False
        self.reported = (-math.inf, "")

    def serve(self) -> None:
        self.replies.write(MARK)
        for line in self.requests:
            self.busy = True
            reply = self.answer(line)
            if os.getpid() != self.pid:
                # The plugin forked, and the copy has come back here too.
                os._exit(0)
            for stream in (sys.stdout, sys.stderr):
                with contextlib.suppress(Exception):
                    stream.flush()
            os.write(self.log, MARK)
            with self.sending:
                self.busy = False
                self.replies.write(reply)
                self.replies.flush()

    def answer(self, line: bytes) -> bytes:
        try:
            ((kind, body),) = json.loads(line).items()
            if kind == "execute":
                return wire.encode("result", self.execute(body))
            if kind == "decide":
                move = self.reasoner.decide(wire.read_briefing(body))
                return wire.encode("move", wire.write_move(move))
            self.load(body)
            return wire.encode("ready", {"protocol": PROTOCOL})
        except PluginError as error:
            return failure(str(error), str(error.hint))
        except BaseException as error:  # noqa: BLE001 - even an exit fails only this request
            os.write(self.log, traceback.format_exc().encode(errors="replace"))
            return failure(self.describe(error), "")

    def load(self, request: wire.Message) -> None:
        sys.path.insert(0, str(self.folder))
        self.plugin = self.make(request["entrypoint"], ScientificPlugin)
        if request["reasoner"]:
            self.reasoner = self.make(request["reasoner"], Reasoner)

    def make(self, entrypoint: str, base: type) -> Any:
        name, attribute = entrypoint.split(":")
        module = importlib.import_module(name)
        if not Path(getattr(module, "__file__", None) or "").is_relative_to(
            self.folder
        ):
            raise PluginError(
                f"Python has a module `{name}` of its own.", "Rename the plugin's."
            )
        found = getattr(module, attribute, None)
        if not (isinstance(found, type) and issubclass(found, base)):
            raise PluginError(f"`{entrypoint}` is not a subclass of {base.__name__}.")
        return found()

    def execute(self, request: wire.Message) -> wire.Message:
        call = wire.read_call(request, self.progress)
        self.reported = (-math.inf, "")
        os.chdir(call.workspace)
        try:
            return wire.write_result(self.plugin.execute(call))
        finally:
            os.chdir(self.folder)

    def progress(self, fraction: float, message: str) -> None:
        now, (then, said) = time.monotonic(), self.reported
        too_soon = now - then < (
            PROGRESS_SECONDS if message == said else PROGRESS_SECONDS / 50
        )
        if too_soon or os.getpid() != self.pid:
            return
        self.reported = (now, message)
        share = float(fraction) if math.isfinite(fraction) else 0.0
        line = wire.encode(
            "progress", {"fraction": share, "message": str(message)[:MAX_WORDS]}
        )
        with self.sending:
            if self.busy:
                self.replies.write(line)
                self.replies.flush()

    def describe(self, error: BaseException) -> str:
        """The exception, and the last line of the plugin's own that it passed through."""
        words = f"{type(error).__name__}: {error}"[:MAX_WORDS].rstrip(": .")
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if (path := Path(frame.filename)).is_relative_to(self.folder):
                return (
                    f"{words} ({path.relative_to(self.folder)}, line {frame.lineno})."
                )
        return f"{words}."


def failure(message: str, hint: str) -> bytes:
    return wire.encode(
        "error", {"message": message[: 2 * MAX_WORDS], "hint": hint[:MAX_WORDS]}
    )


def main() -> None:
    """Serves the plugin in the working directory."""
    with contextlib.suppress(BrokenPipeError):
        Worker().serve()
    # The app is gone. Its watchdog finds what the plugin started by way of this process.
    time.sleep(1)
    os._exit(0)
