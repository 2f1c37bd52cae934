"""Events and frames on their way out: logs, server-sent events and back-pressure."""
