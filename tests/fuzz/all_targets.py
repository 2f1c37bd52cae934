"""Every target, by name."""

from document_target import DOCUMENT
from edits_target import EDITS
from extensions_target import EXTENSIONS
from info_target import INFO
from markdown_target import CHAT, COMMONMARK, GFM
from messages_target import MESSAGES
from parts_target import PARTS
from wire_target import WIRE
from writer_target import WRITER

TARGETS = {
    "commonmark": COMMONMARK,
    "gfm": GFM,
    "chat": CHAT,
    "extensions": EXTENSIONS,
    "parts": PARTS,
    "writer": WRITER,
    "messages": MESSAGES,
    "wire": WIRE,
    "info": INFO,
    "edits": EDITS,
    "document": DOCUMENT,
}
