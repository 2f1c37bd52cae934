"""`LocalServer` is in streams/, where the public names can reach it."""

from ..streams.local_server import LocalServer

__all__ = ["LocalServer"]
