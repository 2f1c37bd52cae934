"""A text that is edited anywhere, and its page."""
