"""Inline parsing. The only importer of markdown-it-py."""
