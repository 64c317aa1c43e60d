"""The few Linux calls that the standard library has no function for."""

import ctypes
import mmap
import os
import struct

# From linux/prctl.h, linux/seccomp.h, linux/capability.h and asm-generic/mman-common.h.
PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_GET_SECCOMP = 21
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8
_CAPABILITY_VERSION_3 = 0x20080522
_MADV_COLLAPSE = 25

_libc = ctypes.CDLL(None)
_libc_with_errno = ctypes.CDLL(None, use_errno=True)


def prctl(option: int, second: int = 0, third: int = 0) -> int:
    arguments = map(ctypes.c_ulong, (second, third, 0, 0))
    return _checked(_libc_with_errno.prctl(option, *arguments))


def drop_capabilities() -> None:
    """Empty the effective, permitted and inheritable sets, and with them the ambient one."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    _checked(_libc_with_errno.capset(header, bytes(24)))


def load_seccomp(program: bytes) -> None:
    code = ctypes.create_string_buffer(program, len(program))
    description = struct.pack("HP", len(program) // _BPF_INSTRUCTION_BYTES, ctypes.addressof(code))
    sock_fprog = ctypes.create_string_buffer(description)
    prctl(PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(sock_fprog))


def cpu_clock(pid: int) -> int:
    """The id of the clock that counts a process's CPU time, for `time.clock_gettime`."""
    clock = ctypes.c_int()
    if error := _libc.clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return clock.value


def heap_end() -> int:
    _libc.sbrk.restype = ctypes.c_void_p
    return int(_libc.sbrk(ctypes.c_long(0)))


def reserve(size: int) -> None:
    """Take a block of the C heap for good."""
    _libc.malloc(ctypes.c_size_t(size))


def resident_share(address: int, length: int) -> float | None:
    """How much of a range of our memory is in RAM, or None if some of it is not mapped."""
    pages = ctypes.create_string_buffer(length // mmap.PAGESIZE)
    if _libc.mincore(ctypes.c_void_p(address), ctypes.c_size_t(length), pages):
        return None
    return sum(page & 1 for page in pages.raw) / len(pages)


def collapse(address: int, length: int) -> None:
    """Ask for huge pages. Linux before 6.1, or short of them, declines, and forks are slower."""
    _libc.madvise(ctypes.c_void_p(address), ctypes.c_size_t(length), _MADV_COLLAPSE)


def _checked(result: int) -> int:
    if result < 0:
        # Cleared, because the Landlock binding takes a leftover errno for a failure of its own.
        error = ctypes.set_errno(0)
        raise OSError(error, os.strerror(error))
    return result
