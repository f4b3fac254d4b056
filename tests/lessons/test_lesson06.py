import re

import numpy as np

import kernelcourse as kc
from kernelgrade.authoring.declaration import cases_of
from tests.course import declared, verdict


def test_memorised_splits_earn_nothing_on_another_seed():
    memory = {case.arguments[0].tobytes(): case.expected for case in cases_of(declared("hard_split"), 0)}
    first = next(iter(memory.values()))

    def recall(words):
        return memory.get(words.tobytes(), first)

    assert [verdict("hard_split", recall, seed).score for seed in range(4)] == [1, 0, 0, 0]


def test_check_reports_the_score_of_the_notebooks_cell():
    words, sentiment = kc.datasets.words()
    y, test = np.sign(sentiment), np.char.str_len(words) > 9
    model = kc.KernelNeighbors(kc.EditDistance(), 1).fit(words[~test], y[~test])
    message = verdict("hard_split", lambda words: np.char.str_len(words) > 9).message
    assert re.search(r"scores (\S+),", message)[1] == f"{np.mean(model.predict(words[test]) == y[test]):.1%}"
