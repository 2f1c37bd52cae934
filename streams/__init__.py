"""Around the engine: provider streams in, logs out, back-pressure, checks and revisions."""
