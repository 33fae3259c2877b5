"""The last step before untrusted code: put limits on this process, then become that code.

    python -I -S launcher.py READY_FD RLIMITS FILTER COMMAND...

A byte on READY_FD says that all our own work is done, so that whatever fails from then on is the
command's failure. This runs for every start of a bot, so it imports as little as it can.
"""

import _signal  # type: ignore[import-not-found]
import os
import resource
import sys

_SET_PDEATHSIG = 1
_SET_SECCOMP, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS, _SECCOMP_FILTER = 22, 36, 38, 2
_CANNOT_RUN = 127


def _limit(rlimits: str) -> None:
    for setting in rlimits.split(","):
        name, value = setting.split("=")
        kind = getattr(resource, f"RLIMIT_{name}")
        ceiling = resource.getrlimit(kind)[1]
        limit = int(value) if ceiling == resource.RLIM_INFINITY else min(int(value), ceiling)
        resource.setrlimit(kind, (limit, limit))


def _confine(program: bytes) -> None:
    import ctypes
    import struct

    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
    prctl(_SET_PDEATHSIG, _signal.SIGKILL, 0, 0, 0)
    # Orphans stay below this process, where they can be told from another bot's.
    prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if program:
        steps = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(steps))
        described = ctypes.create_string_buffer(header)
        prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        prctl(_SET_SECCOMP, _SECCOMP_FILTER, ctypes.addressof(described), 0, 0)
    # If the machine runs out of memory all the same, the kernel picks this before the referee.
    if os.access("/proc/self/oom_score_adj", os.W_OK):
        os.write(os.open("/proc/self/oom_score_adj", os.O_WRONLY), b"1000")


def _main(ready: str, rlimits: str, program: str, *command: str) -> None:
    _limit(rlimits)
    if os.getsid(0) != os.getpid():
        os.setsid()
    if sys.platform == "linux":
        _confine(bytes.fromhex(program))
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    os.write(int(ready), b".")
    os.close(int(ready))
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}.", file=sys.stderr)
        sys.exit(_CANNOT_RUN)


if __name__ == "__main__":
    _main(*sys.argv[1:])
