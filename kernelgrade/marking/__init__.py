"""Marking by question: hand the written answers out to markers, and take their marks back.

answers   the written answers in the gradebook, and the scheme of each question
sharing   who marks which, and in what order
files     a marker's page and CSV
loading   put a CSV's marks into the gradebook
ledger    who gave which mark and comment, and where two disagree
command   joins them for `kernelcourse marking`
"""
