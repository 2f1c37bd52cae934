"""`rillmark html` and `rillmark events`, as processes."""

import json
import os
import signal
import subprocess

import pytest
from commands import RILLMARK, run, start
from pages import FAILED, STOPPED, TRUNCATED
from wire import chat, sse


@pytest.mark.parametrize("data", [b"# \xc3\xa9\n", b"\xef\xbb\xbf# \xc3\xa9\r\n", b"# \xc3\xa9"])
def test_files_as_people_save_them(data, tmp_path):
    (tmp_path / "a.md").write_bytes(data)
    result = run("html", tmp_path / "a.md", env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert (result.returncode, result.stdout.decode()) == (0, "<h1>é</h1>\n")


def test_events_leave_while_input_is_open():
    with start("events") as process:
        process.stdin.write(b"```py\nx\n")
        assert [json.loads(process.stdout.readline())["type"] for _ in range(2)] == [
            "code_start",
            "code_line",
        ]
        rest, _ = process.communicate()
    assert json.loads(rest.splitlines()[0])["closed"] is False


def test_ctrl_c_writes_the_text_so_far():
    with start("html") as process:
        process.stdin.write(b"# a\n- partial")
        assert process.stdout.readline() == b"<h1>a</h1>\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert (process.stdout.read(), process.stderr.read()) == (
            b"<ul>\n<li>partial</li>\n</ul>\n" + STOPPED.encode(),
            b"",
        )


@pytest.mark.parametrize("command", ["html", "events"])
def test_closed_pipe(command):
    with start(command) as process:
        process.stdout.close()
        process.stdin.write(b"# a\n")
        assert (process.wait(60), process.stderr.read()) == (141, b"")


def test_undecodable_input():
    result = run("html", data=b"# a\ncaf\xe9 x")
    assert (result.returncode, result.stdout) == (1, b"<h1>a</h1>\n<p>caf</p>\n" + FAILED.encode())
    assert b"line 2, column 4" in result.stderr
    assert b"--encoding" in result.stderr


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_named_encoding(encoding):
    assert (
        run("html", "--encoding", encoding, data="café".encode(encoding)).stdout.decode() == "<p>café</p>\n"
    )


@pytest.mark.parametrize(
    ("arguments", "data", "status", "message"),
    [
        (["missing.md"], b"", 2, b"missing.md: No such file"),
        (["."], b"", 2, b"Is a directory"),
        (["--encoding", "hex"], b"", 2, b"unknown text encoding"),
        (["--encoding", "utf-16"], "a b".encode("utf-16-le"), 1, b"BOM"),
    ],
)
def test_clear_errors(arguments, data, status, message):
    result = run("html", *arguments, data=data)
    assert result.returncode == status
    assert message in result.stderr
    assert b"Traceback" not in result.stderr


def test_html_sends_no_command_to_a_terminal():
    assert run("html", data="a\x1b[2J\x9b".encode()).stdout.decode() == "<p>a&#27;[2J\ufffd</p>\n"


@pytest.mark.parametrize("options", [[], ["--to", "sse"]])
def test_a_log_that_was_cut_between_blocks_fails(options):
    log = run("events", *options, data=b"# One\n\nTwo\n").stdout
    whole, cut = (run("html", "--from", "log", data=data) for data in (log, log.splitlines()[0]))
    assert (whole.returncode, whole.stdout) == (0, b"<h1>One</h1>\n<p>Two</p>\n")
    assert (cut.returncode, cut.stdout.decode()) == (1, f"<h1>One</h1>\n{TRUNCATED}")


def test_the_deltas_of_one_read_make_one_frame(tmp_path):
    (tmp_path / "a.sse").write_bytes(sse(*[chat("word ")] * 100, chat("", "stop")))
    assert len(run("events", "--patches", "--from", "sse", tmp_path / "a.sse").stdout.splitlines()) == 2


def test_a_message_follows_the_output_before_it():
    both = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": 60}
    output = subprocess.run([RILLMARK, "html"], input=b"# a\n\xff", **both).stdout
    assert output.index(b"<h1>") < output.index(b"rillmark:")


def test_a_damaged_log_is_refused_with_its_line_after_the_text_before_it():
    log = run("events", "--to", "jsonl", data=b"# One\n\nTwo\n").stdout
    result = run("html", "--from", "log", data=log.replace(b'"paragraph"', b'"poem"'))
    assert (result.returncode, result.stdout.decode()) == (1, f"<h1>One</h1>\n{FAILED}")
    assert b"line 2: record has the unknown type 'poem'" in result.stderr
