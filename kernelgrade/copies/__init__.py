"""Find answers that are too alike to be chance. Nothing here changes a mark.

work      what is kept of each submission, and the course's own texts that could be copied
features  the small pieces by which two texts, or two functions, are compared
overlap   how many of those each pair shares
search    which pairs to flag, and why
"""
