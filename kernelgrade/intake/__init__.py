"""Keep every attempt that students hand in, and choose the one that counts."""
