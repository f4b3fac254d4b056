"""Measure the checks on many seeds."""
