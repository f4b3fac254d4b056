"""What grading writes for people to read or upload."""
