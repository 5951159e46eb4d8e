"""The orchestrator's end of one worker. A dead or hung worker is an ordinary outcome."""

import contextlib
import io
import os
import signal
import socket
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from tfparity.errors import SetupError
from tfparity.program import Array, Outcome, Piece, Program, Trace, decode_reply, encode
from tfparity.worker.channel import HEADER, log_tail, send

LOG_LIMIT = 16 << 20
_TICK = 0.1
# Waking for every answer would cost more than reading it, so while many are due they are left to gather.
_MANY_LEFT = 10
_GATHER_SECONDS = 0.008


class Worker:
    def __init__(self, control: socket.socket, slowness: float, first_seconds: float) -> None:
        self._slowness, self._spare_seconds = slowness, first_seconds
        self._channel, channel = socket.socketpair()
        self._leash, leash = socket.socketpair()
        self._log = os.memfd_create("worker-log")
        appending = os.open(f"/proc/self/fd/{self._log}", os.O_RDWR | os.O_APPEND)
        with channel, leash:
            socket.send_fds(control, [b"w"], [channel.fileno(), appending, leash.fileno()])
        os.close(appending)
        self._buffer = bytearray()
        self.alive = True

    def run(self, programs: Sequence[Program], record: bool = False) -> Iterator[Outcome]:
        """An outcome for each program in turn; it ends early, with `alive` false, if one takes the worker down."""
        self._channel.settimeout(None)
        with contextlib.suppress(ConnectionError):  # Reading tells how it died.
            send(self._channel, encode((programs, record)))
        self._channel.settimeout(_TICK)
        for done, program in enumerate(programs):
            if not self._buffer and len(programs) - done > _MANY_LEFT:
                time.sleep(_GATHER_SECONDS)
            outcome = self._outcome(program)
            if outcome.spent:
                self.close()
            yield outcome
            if not self.alive:
                return

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._channel.close()
            self._leash.close()
            os.close(self._log)

    def _outcome(self, program: Program) -> Outcome:
        limit, self._spare_seconds = program.timeout * self._slowness + self._spare_seconds, 0.0
        deadline = time.monotonic() + limit
        trace, large = [], defaultdict[str, io.BytesIO](io.BytesIO)
        try:
            while not isinstance(reply := self._reply(deadline), Outcome):
                if isinstance(reply, Trace):
                    trace.append(reply.record)
                else:
                    large[reply.label].write(reply.data)
            for label, data in large.items():
                if isinstance(empty := reply.seen[label], Array):
                    reply.seen[label] = structs.replace(empty, data=data.getvalue())
        except TimeoutError:
            self._stop()
            detail = f"no answer within {limit:g} s"
            reply = Outcome("timeout", detail=detail, log=log_tail(self._log), spent=True)
        except ConnectionError:
            reply = Outcome("crash", detail=self._stop(), log=log_tail(self._log), spent=True)
        return structs.replace(reply, trace=tuple(trace)) if trace else reply

    def _reply(self, deadline: float) -> Outcome | Trace | Piece:
        self._fill(HEADER.size, deadline)
        end = HEADER.size + HEADER.unpack_from(self._buffer)[0]
        self._fill(end, deadline)
        with memoryview(self._buffer) as view:
            reply: Outcome | Trace | Piece = decode_reply(view[HEADER.size : end])
        del self._buffer[:end]
        return reply

    def _fill(self, size: int, deadline: float) -> None:
        while len(self._buffer) < size:
            if time.monotonic() > deadline:
                raise TimeoutError
            try:
                chunk = self._channel.recv(1 << 16)
            except TimeoutError:
                if os.fstat(self._log).st_size > LOG_LIMIT:
                    os.ftruncate(self._log, 0)
                continue
            if not chunk:
                raise ConnectionError
            self._buffer += chunk

    def _stop(self) -> str:
        """Has the host end the worker, and says how it ended."""
        self._leash.shutdown(socket.SHUT_WR)
        answer = self._leash.recv(16)
        if not answer:
            raise SetupError("the process that starts a target's workers was killed, perhaps for want of memory")
        status = int(answer)
        return signal.Signals(-status).name if status < 0 else f"exit status {status}"
