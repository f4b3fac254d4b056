import itertools
import re
from collections import Counter

import numpy as np

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless("spectrum_twins", "run = 'A' * (k + 1)", "longer runs of A hide the move just as well")
harmless("splice_kernel", "return (letters.normalized() ** 3, 0.0002)", "this λ reaches the top step too")
harmless(
    "splice_kernel",
    "letters = sum((np.exp(-abs(p - 29.5) / 16) * kc.Spectrum(1).compose(window(p, p + 1)) "
    "for p in range(60)))",
    "a wider peak of weights reaches the top step too",
)
harmless(
    "splice_kernel",
    "letters = sum((np.exp(-abs(p - 29.5) / 8) * kc.Spectrum(1).compose(window(p, p + 1)) "
    "for p in range(120)))",
    "windows past the end hold no letter, and add nothing",
)


def cut(start, stop):
    return lambda sequences: [sequence[start:stop] for sequence in sequences]


def pieces(word, k):
    return [word[i : i + k] for i in range(len(word) - k + 1)]


@right("spectrum_gram")
def spectrum_by_pairs_of_places(words_a, words_b, k):
    return [[sum(s == t for s in pieces(a, k) for t in pieces(b, k)) for b in words_b] for a in words_a]


@right("spectrum_gram")
def spectrum_by_lookahead(words_a, words_b, k):
    return np.array(
        [
            [sum(len(re.findall(f"(?={re.escape(s)})", b)) for s in pieces(a, k)) for b in words_b]
            for a in words_a
        ]
    )


@right("spectrum_gram")
def spectrum_by_vocabulary(words_a, words_b, k):
    seen = sorted({s for word in words_a + words_b for s in pieces(word, k)})
    A, B = (
        np.array([[pieces(word, k).count(s) for s in seen] for word in words]) for words in (words_a, words_b)
    )
    return A @ B.T


@right("spectrum_gram")
def spectrum_by_zipped_counters(words_a, words_b, k):
    A, B = (
        [Counter(zip(*(word[i:] for i in range(k)), strict=False)) for word in words]
        for words in (words_a, words_b)
    )
    return tuple(tuple(float(sum(a[s] * b[s] for s in a)) for b in B) for a in A)


@right("spectrum_gram")
def spectrum_by_startswith(words_a, words_b, k):
    return [
        [sum(b.startswith(s, j) for s in pieces(a, k) for j in range(len(b))) for b in words_b]
        for a in words_a
    ]


@wrong("spectrum_gram", told="Your counts skip overlaps, as `str.count` does")
def spectrum_by_str_count(words_a, words_b, k):
    return [[sum(a.count(s) * b.count(s) for s in set(pieces(a, k))) for b in words_b] for a in words_a]


@wrong("spectrum_gram", told="Your counts in one of the words skip overlaps, as")
def spectrum_str_count_on_one_side(words_a, words_b, k):
    return [[sum(b.count(s) for s in pieces(a, k)) for b in words_b] for a in words_a]


@wrong("spectrum_gram", told="You miss each word's last substring")
def spectrum_misses_the_last(words_a, words_b, k):
    return spectrum_by_pairs_of_places([a[:-1] for a in words_a], [b[:-1] for b in words_b], k)


@wrong("spectrum_gram", told="You note only whether a substring occurs")
def spectrum_of_sets(words_a, words_b, k):
    return [[len(set(pieces(a, k)) & set(pieces(b, k))) for b in words_b] for a in words_a]


@wrong("spectrum_gram", told="You take the smaller of the two counts")
def spectrum_smaller_count(words_a, words_b, k):
    return [[(Counter(pieces(a, k)) & Counter(pieces(b, k))).total() for b in words_b] for a in words_a]


@wrong("spectrum_gram", told="Your slices run off the end of the word, so that pieces")
def spectrum_runs_off_the_end(words_a, words_b, k):
    return [
        [sum(a[i : i + k] == b[j : j + k] for i in range(len(a)) for j in range(len(b))) for b in words_b]
        for a in words_a
    ]


@wrong("spectrum_gram", told="You count substrings of A, C, G and T only")
def spectrum_of_dna_only(words_a, words_b, k):
    every = ["".join(s) for s in itertools.product("ACGT", repeat=k)]
    A, B = (
        np.array([[counts[s] for s in every] for counts in (Counter(pieces(word, k)) for word in words)])
        for words in (words_a, words_b)
    )
    return A @ B.T


@wrong("spectrum_gram", told="You count a match only at the same position")
def spectrum_same_places_only(words_a, words_b, k):
    return [
        [sum(s == t for s, t in zip(pieces(a, k), pieces(b, k), strict=False)) for b in words_b]
        for a in words_a
    ]


@wrong("spectrum_gram", told="You ask only whether the second word holds a substring")
def spectrum_asks_only_whether_present(words_a, words_b, k):
    return [[sum(s in b for s in pieces(a, k)) for b in words_b] for a in words_a]


@wrong("spectrum_gram", told="Your result is the transpose of the one asked for")
def spectrum_transposed(words_a, words_b, k):
    return spectrum_by_pairs_of_places(words_b, words_a, k)


@wrong("spectrum_gram")
def spectrum_in_capitals(words_a, words_b, k):
    return spectrum_by_pairs_of_places([a.upper() for a in words_a], [b.upper() for b in words_b], k)


@wrong("spectrum_gram", told="You count a word shorter than k as one substring")
def spectrum_counts_short_words(words_a, words_b, k):
    return [
        [sum(s == t for s in pieces(a, k) or [a] for t in pieces(b, k) or [b]) for b in words_b]
        for a in words_a
    ]


@wrong("spectrum_gram", told="You cut each word into pieces end to end")
def spectrum_end_to_end(words_a, words_b, k):
    return [
        [sum(s == t for s in pieces(a, k)[::k] for t in pieces(b, k)[::k]) for b in words_b] for a in words_a
    ]


@ready_made("spectrum_gram")
def spectrum_by_kc(words_a, words_b, k):
    return kc.Spectrum(k)(words_a, words_b)


@right("spectrum_twins")
def twins_move_one_letter(k):
    return "A" * k + "C" + "A" * (k - 1), "A" * (k - 1) + "C" + "A" * k


@right("spectrum_twins")
def twins_alternate(k):
    return [("GT" * k)[: k + 1], ("TG" * k)[: k + 1]]


@right("spectrum_twins")
def twins_swap_two_loops(k):
    run = "T" * 50 * k
    return np.array([run + "A" + run + "C" + run, run + "C" + run + "A" + run])


@right("spectrum_twins")
def twins_by_search(k):
    seen = {}
    for length in itertools.count(k):
        for letters in itertools.product("AC", repeat=length):
            word = "".join(letters)
            other = seen.setdefault(tuple(sorted(pieces(word, k))), word)
            if other != word:
                return other, word


@right("spectrum_twins")
def twins_as_a_set(k):
    return {"G" * i + "T" + "G" * (2 * k + 1 - i) for i in (k, k + 1)}


@wrong("spectrum_twins", told="The two strings must differ")
def twins_identical(k):
    return "A" * k, "A" * k


@wrong("spectrum_twins", told="One string holds a substring that the other lacks")
def twins_too_short(k):
    return "AC", "CA"


@wrong("spectrum_twins", told="One string holds a substring that the other lacks")
def twins_swap_halves(k):
    return "A" * k + "C" * k, "C" * k + "A" * k


@wrong("spectrum_twins", told="Your strings hold the same substrings, but not equally often")
def twins_same_set_only(k):
    return "A" * k, "A" * (k + 1)


@wrong("spectrum_twins", told="Use only the capital letters A, C, G and T")
def twins_other_letters(k):
    return "A" * k + "B" + "A" * (k - 1), "A" * (k - 1) + "B" + "A" * k


@wrong("spectrum_twins", told="Your strings hold the same substrings, but not equally often")
def twins_for_odd_k_only(k):
    return "AC" * k, "CA" * k


@wrong("spectrum_twins", told="One string holds a substring that the other lacks")
def twins_with_fixed_padding(k):
    return "AAAACAAAAA", "AAAAACAAAA"


@wrong("spectrum_twins", told="Return a pair of strings")
def twins_only_one(k):
    return "A" * k + "C" + "A" * k


@wrong("spectrum_twins", told="Use only the capital letters A, C, G and T")
def twins_in_lower_case(k):
    return [word.lower() for word in twins_move_one_letter(k)]


@wrong("spectrum_twins", told="One string holds a substring that the other lacks")
def twins_one_short_of_room(k):
    return "A" * (k - 2) + "C" + "A" * k, "A" * k + "C" + "A" * (k - 2)


@wrong("spectrum_twins", told="One string holds a substring that the other lacks")
def twins_reversed(k):
    return "ACGT" * k, "TGCA" * k


@wrong("spectrum_twins", told="Each string must have at least k letters, so that there is")
def twins_with_nothing_to_count(k):
    return ("A" * (k - 1), "C" * (k - 1)) if k > 1 else ("AC", "CA")


def letter(p):
    return kc.Spectrum(1).compose(cut(p, p + 1))


def one_hot(sequences):
    return np.array(
        [[[c == base for base in "ACGT"] for c in sequence] for sequence in sequences], dtype=float
    )


@right("match_kernel")
def match_by_one_hot(weights):
    return kc.Linear().compose(lambda S: (one_hot(S) * np.sqrt(weights)[:, None]).reshape(len(S), -1))


@right("match_kernel")
def match_skipping_zeros(weights):
    kernel = 0 * letter(0)
    for p, a in enumerate(weights):
        if a:
            kernel += letter(p) * a
    return kernel


@right("match_kernel")
def match_by_weighting(weights):
    return sum(letter(p).weighted(lambda S, a=a: np.full(len(S), a**0.5)) for p, a in enumerate(weights))


@right("match_kernel")
def match_by_normalised_squares(weights):
    return sum(float(a) * (letter(p) ** 2).normalized() for p, a in enumerate(weights))


@right("match_kernel")
def match_by_letter_indicators(weights):
    return sum(
        a * kc.Linear().compose(lambda S, p=p: one_hot([s[p] for s in S])[:, 0])
        for p, a in enumerate(weights)
    )


@wrong("match_kernel", told="Every position counts the same in your kernel")
def match_without_weights(weights):
    return sum(letter(p) for p in range(len(weights)))


@wrong("match_kernel", told="Every term of yours looks at the last position")
def match_late_binding(weights):
    return sum(a * kc.Spectrum(1).compose(lambda S: [s[p] for s in S]) for p, a in enumerate(weights))  # noqa: B023


@wrong("match_kernel", told="Your windows hold no letter")
def match_empty_windows(weights):
    return sum(a * kc.Spectrum(1).compose(cut(p, p)) for p, a in enumerate(weights))


@wrong("match_kernel", told="Your windows are one place too far to the right")
def match_from_position_one(weights):
    return sum(a * letter(p) for p, a in enumerate(weights, 1))


@wrong("match_kernel", told="Your weights come out squared")
def match_weights_squared(weights):
    return kc.Linear().compose(lambda S: (one_hot(S) * np.array(weights)[:, None]).reshape(len(S), -1))


@wrong("match_kernel", told="You take the strings to have 60 letters")
def match_sixty_positions(weights):
    return sum(weights[p] * letter(p) for p in range(60))


@wrong("match_kernel", told="Return the kernel object that the rules build, without")
def match_as_plain_function(weights):
    return lambda x, z: sum(a for a, s, t in zip(weights, x, z, strict=False) if s == t)


@wrong("match_kernel", told="Your terms see the whole sequence, so letters match wherever")
def match_without_windows(weights):
    return sum(a * kc.Spectrum(1) for a in weights)


@wrong("match_kernel", told="You leave out the last position")
def match_misses_the_last(weights):
    return sum(weights[p] * letter(p) for p in range(len(weights) - 1))


@wrong("match_kernel", told="Your kernel is divided by the sum of the weights")
def match_normalised(weights):
    return match_skipping_zeros(weights).normalized()


@wrong("match_kernel")
def match_by_letter_codes(weights):
    return kc.Linear().compose(lambda S: one_hot(S).argmax(axis=2) * np.sqrt(weights))


@wrong("match_kernel", told="Your windows hold two letters each")
def match_windows_of_two(weights):
    return sum(a * kc.Spectrum(1).compose(cut(p, p + 2)) for p, a in enumerate(weights))


@wrong("match_kernel", told="Return the kernel object that the rules build, without")
def match_a_list_of_terms(weights):
    return [a * letter(p) for p, a in enumerate(weights)]


@right("letter_weights")
def table_by_einsum(sequences, coef):
    return np.einsum("i,ipl->pl", coef, one_hot(sequences))


@right("letter_weights")
def table_as_lists(sequences, coef):
    return [
        [sum(c for c, seen in zip(coef, column, strict=False) if seen == base) for base in "ACGT"]
        for column in zip(*sequences, strict=False)
    ]


@right("letter_weights")
def table_by_bincount(sequences, coef):
    return np.stack(
        [
            np.bincount(["ACGT".index(c) for c in column], coef, minlength=4)
            for column in zip(*sequences, strict=False)
        ]
    )


@right("letter_weights")
def table_by_popping(sequences, coef):
    W = np.zeros((len(sequences[0]), 4))
    while sequences:
        W += one_hot([sequences.pop()])[0] * coef[len(sequences)]
    return W


@right("letter_weights")
def table_by_add_at(sequences, coef):
    W = np.zeros((len(sequences[0]), 4))
    np.add.at(W, (np.arange(len(W)), one_hot(sequences).argmax(axis=2)), np.array(coef)[:, None])
    return W


@wrong("letter_weights", told="You count the letters")
def table_of_counts(sequences, coef):
    return one_hot(sequences).sum(axis=0)


@wrong("letter_weights", told="You average over the sequences")
def table_averaged(sequences, coef):
    return table_by_einsum(sequences, coef) / len(coef)


@wrong("letter_weights", told="Your result is the transpose of the one asked for")
def table_transposed(sequences, coef):
    return table_by_einsum(sequences, coef).T


@wrong("letter_weights", told="Your numbers are right, but they come as one long vector")
def table_flat(sequences, coef):
    return table_by_einsum(sequences, coef).ravel()


@wrong("letter_weights", told="Your columns are in the order A, T, C, G")
def table_in_order_atcg(sequences, coef):
    return table_by_einsum(sequences, coef)[:, [0, 3, 1, 2]]


@wrong("letter_weights", told="Where sequences share a letter, you keep only the last one's")
def table_overwritten(sequences, coef):
    W = np.zeros((len(sequences[0]), 4))
    for sequence, c in zip(sequences, coef, strict=False):
        for p, base in enumerate(sequence):
            W[p, "ACGT".index(base)] = c
    return W


@wrong("letter_weights")
def table_of_integers(sequences, coef):
    W = np.zeros((len(sequences[0]), 4), dtype=int)
    for sequence, c in zip(sequences, coef, strict=False):
        for p, base in enumerate(sequence):
            W[p, "ACGT".index(base)] += c
    return W


@wrong("letter_weights", told="Your numbers are right, but out of place")
def table_reshaped_wrongly(sequences, coef):
    return table_by_einsum(sequences, coef).T.reshape(-1, 4)


@wrong("letter_weights", told="You take the strings to have 60 letters")
def table_of_sixty_rows(sequences, coef):
    W = np.zeros((60, 4))
    W[: len(sequences[0])] = table_by_einsum(sequences, coef)
    return W


@wrong("letter_weights", told="Where sequences share a letter, you keep only the last one's")
def table_by_fancy_index(sequences, coef):
    W = np.zeros((len(sequences[0]), 4))
    W[np.arange(len(W)), one_hot(sequences).argmax(axis=2)] += coef[:, None]
    return W


@wrong("letter_weights")
def table_of_letters_seen(sequences, coef):
    return table_by_einsum(sequences, coef)[:, one_hot(sequences).any(axis=(0, 1))]


@wrong("letter_weights", told="You use only the signs of the coefficients")
def table_of_signs(sequences, coef):
    return table_by_einsum(sequences, np.where(coef > 0, 1, -1))


def matches(width):
    return sum(np.exp(-abs(p - 30) / width) * letter(p) for p in range(60))


@right("splice_kernel")
def design_cubed_matches():
    return matches(6).normalized() ** 3, 1e-4


@right("splice_kernel")
def design_gaussian_on_one_hot():
    scale = np.exp(-abs(np.arange(60) - 30) / 12)[:, None]
    return [kc.RBF(2.0).compose(lambda S: (one_hot(S) * scale).reshape(len(S), -1)), np.float64(1e-4)]


@right("splice_kernel")
def design_weighted_degree():
    return sum(
        np.exp(-abs(p + k / 2 - 30) / 5) * kc.Spectrum(k).compose(cut(p, p + k))
        for k in (1, 2, 3, 4)
        for p in range(61 - k)
    ), 3e-3


@wrong("splice_kernel", told="The junction is always in the middle, so let the kernel see")
def design_plain_spectrum():
    return kc.Spectrum(6), 0.03


@wrong("splice_kernel", told="Reward letters that match together: short words at each")
def design_equal_matches():
    return matches(np.inf), 0.03


@wrong("splice_kernel", told="Return a pair: the kernel object, and then the number λ")
def design_forgets_lam():
    return matches(6)


@wrong("splice_kernel", told="Return a pair: the kernel object, and then the number λ")
def design_swaps_the_pair():
    return 1e-4, matches(6)


@wrong("splice_kernel", told="This kernel gets there with another λ: see `show.tuning`")
def design_huge_lam():
    return matches(6).normalized() ** 3, 100


@wrong("splice_kernel")
def design_rbf_on_strings():
    return kc.RBF(1.0), 1e-3
