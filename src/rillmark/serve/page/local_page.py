"""The page of `rillmark serve`, for frames that a program makes."""

import asyncio
import math
import secrets
from collections.abc import AsyncIterable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Self

from rillmark._lazy import naming_the_extra
from rillmark.render.html.live.frames import Frame
from rillmark.serve.hub.hub import AnswerHub
from rillmark.stream.labels import LABELS
from rillmark.stream.parts import Outcome

#: The page reads the answer from this address, beside its own.
_ANSWER = "events"


class LocalPage:
    """Serves one stream of frames at `url`, on the loopback address, within a `with` block.

    It needs the web extra. Port 0 is any free one. `image_hosts` are those of the frames' `Policy`.
    `labels` has the page's own words by their English, and any of the frames' `labels`.
    """

    def __init__(
        self,
        port: int = 0,
        *,
        image_hosts: Iterable[str] = (),
        language: str = "",
        labels: Mapping[str, str] = LABELS,
    ) -> None:
        with naming_the_extra():
            from rillmark.serve.page.local_server import LocalServer
            from rillmark.serve.page.web_app import create_app, page_in

        self._hub = AnswerHub(keep=math.inf, labels={key: labels[key] for key in labels if key in LABELS})
        token = secrets.token_urlsafe(16)
        answers = self._hub.app(lambda request, identity, action: action == "read")
        self._server = LocalServer(create_app(token, answers, page_in(language, labels), image_hosts), port)
        self.url = f"{self._server.url}{token}/"

    def __enter__(self) -> Self:
        self._server.__enter__()
        self._answer = self._server.run(self._hub._open(_ANSWER))
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.call(self._close, "stopped", "The program stopped before the text ended.")
        self._server.__exit__(*exception)

    def show(self, frames: Iterable[Frame]) -> None:
        """Returns when the frames end. An error among them is shown on the page, and raised."""
        with self._closing():
            for frame in frames:
                self._server.call(self._answer.add, frame)

    async def ashow(self, frames: AsyncIterable[Frame]) -> None:
        with self._closing():
            async for frame in frames:
                await asyncio.to_thread(self._server.call, self._answer.add, frame)

    @contextmanager
    def _closing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._server.call(self._close, "failed", str(error) or type(error).__name__)
            raise
        self._server.call(self._close, "truncated", None)

    def _close(self, outcome: Outcome, failure: str | None) -> None:
        """`outcome` is for frames that have not given their own."""
        if not self._answer.closed:
            self._answer.break_off(outcome)
            self._answer.failure = failure
            self._answer.close()
