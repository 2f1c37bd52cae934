"""`create_app` is in streams/, where the public names can reach it."""

from ..streams.web_app import create_app

__all__ = ["create_app"]
