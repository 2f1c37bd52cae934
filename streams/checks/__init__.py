"""What is wrong with an answer: diagnostics, and unwrapping."""
