"""One file for each kind of leaf block, and the helpers of a kind beside it."""
