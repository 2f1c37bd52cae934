"""Amazon Bedrock's Converse stream: each event is an object with one key, its name."""

from typing import Any

from rillmark.providers.errors import ProviderError
from rillmark.providers.fields import error_message, get, items, word
from rillmark.providers.provider import Provider
from rillmark.providers.transcript import Transcript
from rillmark.vocabulary import Citation


class Bedrock(Provider):
    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._results: dict[str, Any] = {}  # by the block's index

    def read(self, event: Any, kind: str) -> bool:
        if not (isinstance(event, dict) and len(event) == 1):
            return False
        [(name, body)] = event.items()
        index = word(body, "contentBlockIndex")
        if name == "contentBlockDelta":
            self._read_delta(get(body, "delta"), index)
        elif name == "contentBlockStart":
            if tool := get(body, "start", "toolUse"):
                self.calls.start(word(tool, "toolUseId"), word(tool, "name"), index)
            self._results[index] = get(body, "start", "toolResult")
        elif name == "contentBlockStop":
            self.text.restart()
            self.calls.end_at(index)
        elif name == "messageStart":
            self.expect_end(True)
            self.out.new_block()
        elif name == "messageStop":
            self.out.stop(get(body, "stopReason"))
        elif name == "metadata" and (usage := get(body, "usage")):
            self.expect_end()
            self.out.count(usage, "inputTokens", "outputTokens")
        elif word(name).endswith("Exception"):
            raise ProviderError(error_message(body or name))
        else:
            return False
        self.out.awaits_end |= name.startswith("contentBlock")
        return True

    def _read_delta(self, delta: Any, index: str) -> None:
        # Text blocks in a row stay joined: a cited passage is a block of its own, and does not say so first.
        self.text.say(get(delta, "text"))
        self.out.say(get(delta, "reasoningContent", "text"), reasoning=True, part=index)
        if arguments := get(delta, "toolUse", "input"):
            self.calls.add(self.calls.at(index), arguments)
        for block in items(delta, "toolResult"):
            result = self._results.get(index)
            failed = word(result, "status") == "error"
            self.calls.result(word(result, "toolUseId"), get(block, "text|json"), failed=failed)
        if citation := get(delta, "citation"):
            url = word(citation, "location", "web", "url") or word(citation, "source")
            quote = "".join(word(block, "text") for block in items(citation, "sourceContent"))
            self.text.cite_at_end(Citation(url, word(citation, "title"), quote))
