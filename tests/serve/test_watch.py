"""`rillmark serve --watch`, without a browser."""

import gc
import shutil
import subprocess
import tracemalloc
from contextlib import contextmanager
from itertools import takewhile

import pytest
from commands import run
from serving import HOOKS, get, interrupt, messages, serve, viewed

import rillmark
from rillmark.cli import watching

OLD, NEW = "# Title\n\nOld *words* 雨\n\nThe end\n", "# Title\n\nNew *words* 雨\n\nThe end\n"


class Reader:
    """A client of the page's events."""

    def __init__(self, process):
        self.process, self.view = process, rillmark.HtmlView()
        # A line that only keeps the connection alive means that nothing is coming.
        self._frames = messages(takewhile(lambda line: line[:1] != b":", get(process.url + "events")))

    def until(self, reached):
        """Gives the frames that it took."""
        frames = []
        while not reached():
            frames.append(next(self._frames))
            self.view.apply(frames[-1])
        return frames

    def sees(self, text):
        page = rillmark.to_html(text, hooks=HOOKS)
        return self.until(lambda: self.view.html() == page and not self.view.wait)

    def hears(self, reason):
        self.until(lambda: self.view.wait and reason in self.view.wait[0])
        assert reason in self.process.stderr.readline().decode()


@contextmanager
def watched(path, *options):
    with serve("--watch", path, *options) as process:
        reader = Reader(process)
        reader.sees(OLD)
        yield reader


@pytest.fixture
def path(tmp_path):
    (tmp_path / "notes").mkdir()
    path = tmp_path / "notes/a.md"
    path.write_text(OLD, "utf-8")
    return path


def in_place(path, data):
    with path.open("r+b") as file:
        file.write(data)


def by_truncating(path, data):
    path.write_bytes(data)


def by_renaming(path, data):
    path.with_name(".new").write_bytes(data)
    path.with_name(".new").replace(path)


def with_a_backup(path, data):
    path.replace(path.with_name("a.md~"))
    path.write_bytes(data)


def in_a_new_folder(path, data):
    shutil.rmtree(path.parent)
    path.parent.mkdir()
    path.write_bytes(data)


def test_every_way_of_saving_shows(path):
    with watched(path) as reader:
        for number, save in enumerate([in_place, by_truncating, by_renaming, with_a_backup, in_a_new_folder]):
            save(path, (text := NEW.replace("New", f"No{number}")).encode())
            assert "Title" not in str(reader.sees(text))
        assert viewed([next(messages(get(reader.process.url + "events")))]).html() == reader.view.html()
        assert interrupt(reader.process)[0] == 0
        reader.until(lambda: reader.view.ended)
        assert (reader.view.outcome, reader.view.html()) == ("complete", rillmark.to_html(text))


def test_vim_saves(path):
    if not (vim := shutil.which("vim") or shutil.which("vim.tiny")):
        pytest.skip("vim is not installed")
    with watched(path) as reader:
        for word in ("yes", "no"):  # It writes into the file, or renames it and makes another.
            commands = [f"+set writebackup backupskip= backupcopy={word}", rf"+3s/^\w*/{word}", "+wq"]
            subprocess.run([vim, "-es", "-Nu", "NONE", "-i", "NONE", *commands, path], check=True, timeout=20)
            assert "Title" not in str(reader.sees(OLD.replace("Old", word)))


def test_a_link_shows_the_file_that_it_leads_to(path, tmp_path):
    (link := tmp_path / "link.md").symlink_to(path)
    with watched(link) as reader:
        by_renaming(path, NEW.encode())
        reader.sees(NEW)
        (tmp_path / "other.md").write_text("Other")
        link.unlink()
        link.symlink_to("other.md")
        reader.sees("Other")


@pytest.mark.parametrize(("written", "named"), [("utf-8-sig", "utf-8"), ("utf-16", "utf-16"), ("gbk", "gbk")])
def test_files_from_windows(path, written, named):
    path.write_text(OLD, written, newline="\r\n")
    with watched(path, "--encoding", named) as reader:
        path.write_text(NEW, written, newline="\r\n")
        reader.sees(NEW)


def test_after_a_bad_save_the_page_stays_and_says_why(path):
    saves = {
        "line 2, column 1 (byte 2): not valid utf-8": lambda: by_renaming(path, b"a\n\xff"),
        "--limits depth=N": lambda: by_renaming(path, b"> " * 40),
        "No such file": path.unlink,
    }
    with watched(path, "--limits", "depth=9") as reader:
        for reason, save in saves.items():
            save()
            reader.hears(reason)
            late = viewed([next(messages(get(reader.process.url + "events")))])
            assert reader.view.html() == late.html() == rillmark.to_html(OLD) and reason in late.wait[0]
        path.write_text(OLD, "utf-8")
        reader.sees(OLD)
        assert interrupt(reader.process) == (0, f"rillmark: {path} is shown again\n")


def test_a_file_that_is_bad_at_first_or_emptied_later(path):
    path.write_bytes(b"\xff")
    with serve("--watch", path) as process:
        (reader := Reader(process)).hears("--encoding")
        for text in (OLD, "", NEW):
            path.write_text(text, "utf-8")
            reader.sees(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs the name of a file"),
        (["."], "needs the name of a file"),
        (["b.md"], "b.md: No such file"),
        (["a.md", "--from", "sse"], "neither --from nor --unwrap"),
    ],
)
def test_bad_arguments(path, arguments, message):
    result = run("serve", "--watch", *arguments, cwd=path.parent)
    assert result.returncode == 2 and message in result.stderr.decode()


def scripted(monkeypatch, path, contents):
    """The frames if the file has its next content at each waking and after each pause. None is no file."""
    contents = iter(contents)

    def step(_=None):
        if (content := next(contents, ...)) is None:
            path.unlink()
        elif content is not ...:
            path.write_text(content, "utf-8")
        return content is not ...

    monkeypatch.setattr(watching, "watch", lambda *_, **__: iter(step, False))
    monkeypatch.setattr(watching, "sleep", step)
    return watching.watched_frames(str(path), "utf-8", rillmark.Document("", hooks=HOOKS))


@pytest.mark.parametrize(
    ("contents", "shown"),
    [
        (["", NEW], [NEW]),
        ([None, "", NEW[:5], NEW[:14], NEW], [NEW]),
        ([None, OLD], []),
        (["", "", NEW], ["", NEW]),
        ([NEW[:14], NEW[:14]], [NEW[:14]]),
    ],
)
def test_a_half_saved_file_shows_only_if_it_stays_so(monkeypatch, path, contents, shown):
    view, pages = rillmark.HtmlView(), []
    for frame in scripted(monkeypatch, path, contents):
        view.apply(frame)
        pages.append(view.wait or view.html())
    assert pages[1:-1] == [rillmark.to_html(text) for text in [OLD, *shown]]


def test_memory_does_not_grow_with_the_saves(monkeypatch, path):
    sizes = []

    def contents():
        for number in range(200):
            if number in (75, 199):
                gc.collect()
                sizes.append(tracemalloc.get_traced_memory()[0])
            yield f"{'- ' * (number % 2)}{number:03} [a]{' word' * 400}\n\n[a]: /{number:03}\n\n{OLD * 3}"

    with rillmark.LocalPage() as page:
        tracemalloc.start()
        try:
            page.show(scripted(monkeypatch, path, contents()))
        finally:
            tracemalloc.stop()
    assert sizes[1] - sizes[0] < 60_000  # The texts of those saves have 250,000 characters.
