"""Run a submission against its master, and find its automatic scores."""
