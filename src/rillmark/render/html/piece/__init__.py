"""The HTML of one piece of an editable document."""
