from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from kombu import Connection

from courseapp.submissions.transport import Transport


def connect(folder):
    options = {"data_folder_in": str(folder), "polling_interval": 0.001}
    return Connection("localhost", transport=Transport, transport_options=options)


def test_readers_beside_a_writer_get_each_message_once_and_whole(tmp_path):
    written = Event()

    def read():
        got = []
        with connect(tmp_path) as link, link.SimpleQueue("cpu", no_ack=True) as queue:
            while not written.is_set() or queue.qsize():
                with suppress(queue.Empty):
                    got.append(queue.get_nowait().payload[0])
        return got

    with ThreadPoolExecutor(3) as pool, connect(tmp_path) as link:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            for number in range(200):
                link.Producer().publish([number, "x" * 20_000], routing_key="cpu")
        finally:
            written.set()
    assert sorted(n for reader in readers for n in reader.result()) == list(range(200))
    assert not list(tmp_path.iterdir())


def test_an_unreadable_file_is_dropped(tmp_path):
    (tmp_path / "0_cut.cpu.msg").write_text('{"body": ')
    with connect(tmp_path) as link, link.SimpleQueue("cpu", no_ack=True) as queue:
        queue.put("whole")
        assert queue.get_nowait().payload == "whole"
    assert not list(tmp_path.iterdir())
