"""The container stack, its kinds and the line cursor."""
