"""`Broadcast` is in streams/, where the public names can reach it."""

from ..streams.broadcast import Broadcast

__all__ = ["Broadcast"]
