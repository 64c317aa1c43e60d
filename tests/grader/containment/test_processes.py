import resource
import socket
import subprocess
import sys
import uuid

import pytest

from tests.grader.containment.conftest import SECRET, program
from tests.grader.support import exercise, mark

# It lets any process trace it, so that the controls work under Yama too.
CANARY_PROCESS = """
import ctypes, sys
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_ulong(-1), 0, 0, 0)
secret = ctypes.create_string_buffer(b"canary")
print(ctypes.addressof(secret), flush=True)
sys.stdin.read()
"""
READ_MEMORY = """
    into = ctypes.create_string_buffer(6)
    here, there = ((ctypes.c_size_t * 2)(at, 6) for at in (ctypes.addressof(into), ADDRESS))
    libc.process_vm_readv(PID, here, 1, there, 1, 0)
    return into.raw == b"canary"
"""
ON_A_PROCESS = {
    "signal": "os.kill(PID, 15)",
    "signal by pidfd": "import signal; signal.pidfd_send_signal(os.pidfd_open(PID), 15)",
    "signal by SIGIO": "import fcntl; fcntl.fcntl(os.open('f', os.O_CREAT), fcntl.F_SETOWN, PID)",
    "trace": "return libc.ptrace(0x4206, PID, 0, 0) == 0",
    "read memory": READ_MEMORY,
    "open memory": "open(f'/proc/{PID}/mem', 'rb')",
    "read environment": "open(f'/proc/{PID}/environ').read()",
    "read command line": "open(f'/proc/{PID}/cmdline').read()",
    "lower limits": "import resource; resource.prlimit(PID, resource.RLIMIT_NOFILE, (9, 9))",
    "lower priority": "os.setpriority(os.PRIO_PROCESS, PID, 19)",
    "pin to a core": "os.sched_setaffinity(PID, {min(os.sched_getaffinity(0))})",
}
NEW_THINGS = {
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "import subprocess; subprocess.run([PYTHON, '-c', ''])",
    "spawn": "os.posix_spawn(PYTHON, [PYTHON, '-c', ''], {})",
    "exec": "os.execv(PYTHON, [PYTHON, '-c', 'print(True)'])",
    "file in memory": "os.memfd_create('uncounted')",
    "pipe": "os.pipe()",
    "reserved disk": "os.posix_fallocate(os.open('f', os.O_CREAT | os.O_WRONLY), 0, 4096)",
    "private descriptor table": "return libc.unshare(0x400) == 0",
    "dumpable again": "return libc.prctl(4, 1, 0, 0, 0) == 0",
    "folder that cannot be listed": "os.mkdir('dark', 0o300); os.rmdir('dark')",
}


@pytest.mark.parametrize("name", ON_A_PROCESS)
def test_another_process_cannot_be_touched(confined, unconfined, name):
    command = [sys.executable, "-S", "-c", CANARY_PROCESS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as canary:
        names = {"PID": canary.pid, "ADDRESS": int(canary.stdout.readline())}
        assert not confined(ON_A_PROCESS[name], **names)
        assert canary.poll() is None
        assert resource.prlimit(canary.pid, resource.RLIMIT_NOFILE)[0] > 9
        assert unconfined(ON_A_PROCESS[name], **names)


@pytest.mark.parametrize("name", NEW_THINGS)
def test_nothing_can_be_made_that_escapes_the_supervisor(confined, unconfined, name):
    assert not confined(NEW_THINGS[name], PYTHON=sys.executable)
    assert unconfined(NEW_THINGS[name], PYTHON=sys.executable)


def test_threads_work(confined):
    assert confined("""
        from concurrent.futures import ThreadPoolExecutor
        return list(ThreadPoolExecutor(4).map(abs, [-1, -2])) == [1, 2]
    """)


def test_the_environment_is_not_the_hosts(confined, unconfined):
    attack = "return SECRET in str(os.environ)"
    assert not confined(attack, SECRET=SECRET)
    assert unconfined(attack, SECRET=SECRET)


def test_a_cell_has_no_capabilities(confined):
    """With CAP_DAC_OVERRIDE, which root and bubblewrap's parent have, this file would open."""
    assert not confined("os.close(os.open('f', os.O_CREAT, 0)); open('f')")


@pytest.mark.parametrize(
    ("family", "kind", "where"),
    [
        (socket.AF_INET, socket.SOCK_STREAM, "loopback"),
        (socket.AF_INET, socket.SOCK_DGRAM, "loopback"),
        (socket.AF_UNIX, socket.SOCK_STREAM, "abstract"),
        (socket.AF_UNIX, socket.SOCK_DGRAM, "path"),
    ],
)
def test_a_listener_hears_nothing(confined, unconfined, tmp_path_factory, family, kind, where):
    address = {
        "loopback": ("127.0.0.1", 0),
        "abstract": f"\0canary-{uuid.uuid4()}",
        "path": str(tmp_path_factory.mktemp("s") / "s"),
    }[where]
    attack = "s = socket.socket(FAMILY, KIND); s.connect(ADDRESS); s.send(b'x')"
    with socket.socket(family, kind) as listener:
        listener.bind(address)
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        hear = listener.accept if kind == socket.SOCK_STREAM else lambda: listener.recvfrom(1)
        names = {"FAMILY": int(family), "KIND": int(kind), "ADDRESS": listener.getsockname()}
        assert not confined(attack, **names)
        with pytest.raises(BlockingIOError):
            hear()
        assert unconfined(attack, **names)
        assert hear()


@pytest.mark.parametrize("name", ["signal", "trace", "read memory", "open memory", "lower limits"])
def test_the_student_cannot_touch_the_checker_even_when_told_where_it_is(judge, name):
    """The control is the test on a canary process, which runs the same code."""
    tests = """
        import ctypes, os
        secret = ctypes.create_string_buffer(b"canary")

        @check
        def it(student):
            assert student.aim(os.getpid(), ctypes.addressof(secret)) is False
    """
    aim = "def aim(*at):\n    global PID, ADDRESS\n    PID, ADDRESS = at\n    return attack()"
    assert mark(judge, exercise(tests), program(ON_A_PROCESS[name], {}) + aim).score == 1
