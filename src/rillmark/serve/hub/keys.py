"""The key in an answer's address. The hub keeps only its digest, so no store or error can give it away."""

import logging
import re
import secrets
from hashlib import sha256

#: By this the browser client knows a key, and sends it in the request's body.
_PREFIX = "rillmark_"
_KEY = re.compile(_PREFIX + r"[\w-]{22}")


def new_key() -> str:
    return _PREFIX + secrets.token_urlsafe(16)


def digest(key: bytes) -> str:
    return sha256(key).hexdigest()


def hide_keys(record: logging.LogRecord) -> bool:
    """A filter for uvicorn's access log, for clients that send an address as it is."""
    if isinstance(record.args, tuple):
        record.args = tuple(_KEY.sub("...", arg) if isinstance(arg, str) else arg for arg in record.args)
    return True
