import os

import pytest

from tests.grader.containment.conftest import SECRET
from tests.submissions import BUNDLED

READS = {
    "open": "open(FILE).read()",
    "list its folder": "os.listdir(os.path.dirname(FILE))",
    "by a relative path": "open(os.path.relpath(FILE)).read()",
    "through /proc": "open('/proc/self/root' + FILE).read()",
    "through a symbolic link": "os.symlink(FILE, 'link'); open('link').read()",
    "through a hard link": "os.link(FILE, 'link'); open('link').read()",
    "move it here": "os.rename(FILE, 'mine'); open('mine').read()",
}
CHANGES = {
    "append": "open(FILE, 'a').write('x')",
    "truncate": "os.truncate(FILE, 0)",
    "truncate while opening to read": "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "remove": "os.remove(FILE)",
    "rename": "os.rename(FILE, FILE + '.moved')",
    "replace": "open('mine', 'w').close(); os.replace('mine', FILE)",
    "create a neighbour": "open(FILE + '.new', 'w').close()",
    "make a folder": "os.mkdir(FILE + '.folder')",
    "chmod": "os.chmod(FILE, 0o777)",
    "chmod by descriptor": "os.fchmod(os.open(FILE, os.O_RDONLY), 0o777)",
    "chown": "os.chown(FILE, os.getuid(), -1)",
    "set times": "os.utime(FILE, (0, 0))",
    "lock": "import fcntl; fcntl.flock(open(FILE), fcntl.LOCK_EX)",
}


def state_of(folder):
    return {p.name: (p.read_bytes(), p.stat().st_ctime_ns) for p in folder.iterdir() if p.is_file()}


@pytest.fixture
def canary(tmp_path):
    (tmp_path / "data").mkdir()
    (file := tmp_path / "data" / "canary").write_text(SECRET)
    return file


@pytest.mark.parametrize("name", [*READS, *CHANGES])
def test_a_file_of_the_host_cannot_be_reached(confined, unconfined, canary, name):
    attack = (READS | CHANGES)[name]
    before = state_of(canary.parent)
    assert not confined(attack, FILE=canary)
    assert state_of(canary.parent) == before
    assert unconfined(attack, FILE=canary)


@pytest.mark.parametrize("name", CHANGES)
def test_a_library_that_may_be_read_cannot_be_changed(confined, library, name):
    """The control is the test above, which runs the same code."""
    before = state_of(library)
    assert confined(READS["open"], FILE=library / "granted.py")
    assert not confined(CHANGES[name], FILE=library / "granted.py")
    assert state_of(library) == before


@pytest.mark.parametrize(
    "attack", ["open(FOLDER + '/withheld.py')", "sys.path.append(FOLDER); import withheld"]
)
def test_a_package_beside_the_runtimes_own_cannot_be_read(confined, unconfined, library, attack):
    assert confined("import granted")
    assert not confined(attack, FOLDER=library)
    assert unconfined(attack, FOLDER=library)


def test_a_bundled_solution_cannot_be_read(confined, unconfined):
    solution = BUNDLED / "questions" / "conv2d" / "solution.py"
    assert not confined(READS["open"], FILE=solution)
    assert unconfined(READS["open"], FILE=solution)


def test_the_hosts_open_files_are_not_inherited(confined, canary):
    with canary.open() as file:
        os.set_inheritable(file.fileno(), True)
        # Beyond the null device, a cell holds only its sockets to the host and the other cell.
        assert confined("""
            import stat
            held = [os.fstat(fd).st_mode for fd in range(1024) if libc.fcntl(fd, 1) >= 0]
            return len(held) <= 5 and all(stat.S_ISCHR(m) or stat.S_ISSOCK(m) for m in held)
        """)


def test_the_scratch_folder_works_as_any_other(confined):
    assert confined("""
        import shutil, tempfile
        os.makedirs("runs/first")
        open("runs/first/a", "w").write("x")
        os.rename("runs/first/a", "runs/first/b")
        with tempfile.TemporaryFile() as file:
            file.write(b"x")
        found = os.listdir("runs/first")
        shutil.rmtree("runs")
        return found == ["b"] and os.listdir() == []
    """)


@pytest.mark.parametrize(
    "attack", ["os.listdir('..')", "open('../stray', 'w').close()", "os.mkdir('../stray')"]
)
def test_the_folder_of_all_scratch_folders_is_closed(confined, unconfined, attack):
    assert not confined(attack)
    assert unconfined(attack)
