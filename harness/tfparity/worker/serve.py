"""A worker's loop: read a batch, and answer each program as soon as it has run."""

import functools
import os
import socket
import traceback
from collections.abc import Callable

from msgspec import msgpack, structs

from tfparity.program import Array, Outcome, Piece, Trace, decode_program, encode
from tfparity.target import Target
from tfparity.worker import seam
from tfparity.worker.channel import HEADER, Batch, log_tail, send
from tfparity.worker.driver import BaseDriver
from tfparity.worker.interpreter import Interpreter

_PIECE_BYTES = 4 << 20


def serve(start_driver: Callable[[Target], BaseDriver], target: Target, channel: socket.socket) -> None:
    stream = channel.makefile("rb")
    driver: BaseDriver | None = None
    while header := stream.read(HEADER.size):
        batch = msgpack.decode(stream.read(HEADER.unpack(header)[0]), type=Batch)
        interpreter = _recording(target, channel) if batch.record else Interpreter
        for program in batch.programs:
            try:
                driver = driver or start_driver(target)
                outcome = interpreter(driver, target).run(decode_program(program))
            except Exception:
                outcome = Outcome("harness-error", detail=traceback.format_exc(), spent=True)
            if log := log_tail(2):
                os.ftruncate(2, 0)
                outcome = structs.replace(outcome, log=log)
            _answer(channel, outcome)
            if outcome.spent:
                return


def _answer(channel: socket.socket, outcome: Outcome) -> None:
    for label, seen in outcome.seen.items():
        if type(seen) is Array and len(seen.data) > _PIECE_BYTES:
            for start in range(0, len(seen.data), _PIECE_BYTES):
                send(channel, encode(Piece(label, seen.data[start : start + _PIECE_BYTES])))
            outcome.seen[label] = structs.replace(seen, data=b"")
    send(channel, encode(outcome))


def _recording(target: Target, channel: socket.socket) -> Callable[[BaseDriver, Target], Interpreter]:
    from tfparity.worker.recording.interpreter import RecordingInterpreter

    recorder = seam.start(target.driver, lambda record: send(channel, encode(Trace(record))))
    return functools.partial(RecordingInterpreter, recorder)
