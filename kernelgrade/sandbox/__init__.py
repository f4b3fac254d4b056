"""The confined processes in which students' code runs."""
