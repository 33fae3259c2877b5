"""The system calls that a bot may not make, as a filter for Linux on x86-64 and ARM64."""

import errno
import os
import platform
import struct
import sys

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_NUMBERS: dict[str, tuple[int, int | None]] = {
    "add_key": (248, 217),
    "bpf": (321, 280),
    "chmod": (90, None),
    "clone": (56, 220),
    "clone3": (435, 435),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "fsetxattr": (190, 7),
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "lsetxattr": (189, 6),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "msgget": (68, 186),
    "perf_event_open": (298, 241),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "request_key": (249, 218),
    "sched_setaffinity": (203, 122),
    "semget": (64, 190),
    "setpgid": (109, 154),
    "setsid": (112, 157),
    "setxattr": (188, 5),
    "setxattrat": (463, 463),
    "shmget": (29, 194),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
}

# These succeed and do nothing, so that a bot stays in one process group and on its slot's cores.
_IGNORED = ("sched_setaffinity", "setpgid", "setsid")
# Root owns the host's /dev/null and /proc entries, and needs no capability to change their modes.
_IGNORED_FOR_ROOT = (
    *("chmod", "fchmod", "fchmodat", "fchmodat2"),
    *("setxattr", "fsetxattr", "lsetxattr", "setxattrat"),
)
_MISSING_IN_SANDBOX = (
    *("memfd_create", "memfd_secret", "msgget", "semget", "shmget"),  # memory of no process
    *("clone3", "unshare"),  # namespaces of its own; the C library falls back on clone
    *("add_key", "keyctl", "request_key"),  # the user's key rings
    *("bpf", "io_uring_setup", "perf_event_open", "process_vm_writev", "ptrace", "userfaultfd"),
)

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _FIRST_ARGUMENT_AT = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_X32_CALLS, _CLONE_NEWUSER = 0x40000000, 0x10000000


def bot_filter(*, sandboxed: bool) -> bytes:
    """The BPF program, or nothing where this system has no filter."""
    if sys.platform != "linux" or platform.machine() not in _ARCHITECTURES or sys.maxsize < 2**32:
        return b""
    column, architecture = _ARCHITECTURES[platform.machine()]
    answers = dict.fromkeys(_IGNORED, 0)
    if sandboxed:
        answers |= dict.fromkeys(_MISSING_IN_SANDBOX, errno.ENOSYS)
        answers |= dict.fromkeys(_IGNORED_FOR_ROOT if os.getuid() == 0 else (), 0)
    # Calls of another architecture have other numbers, so none of them may pass.
    program = [_step(_LOAD, _ARCHITECTURE_AT), _step(_IF_EQUAL, architecture, yes=1)]
    program += [_step(_RETURN, _ERRNO | errno.ENOSYS), _step(_LOAD, _NUMBER_AT)]
    program += _answer(_IF_AT_LEAST, _X32_CALLS, errno.ENOSYS)
    for name, answer in answers.items():
        if (number := _NUMBERS[name][column]) is not None:
            program += _answer(_IF_EQUAL, number, answer)
    if sandboxed and (clone := _NUMBERS["clone"][column]):
        program += [_step(_IF_EQUAL, clone, no=3), _step(_LOAD, _FIRST_ARGUMENT_AT)]
        program += _answer(_IF_ANY_BIT, _CLONE_NEWUSER, errno.EPERM)
    return b"".join([*program, _step(_RETURN, _ALLOW)])


def _answer(test: int, value: int, error: int) -> list[bytes]:
    return [_step(test, value, no=1), _step(_RETURN, _ERRNO | error)]


def _step(code: int, value: int, *, yes: int = 0, no: int = 0) -> bytes:
    """One instruction. `yes` and `no` count the instructions that a test skips."""
    return struct.pack("HBBI", code, yes, no, value)
