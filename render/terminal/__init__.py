"""Markdown in a terminal."""
