"""Lines, the block machine, its leaf kinds and their events."""
