"""A provider's stream, as bytes or as its SDK's objects, turned into text."""
