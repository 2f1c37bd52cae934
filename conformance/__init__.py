"""Runs a specification's examples under many feeds and reports on them."""
