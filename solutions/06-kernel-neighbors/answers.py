import functools
import heapq
import itertools
import zlib
from collections import Counter

import numpy as np
from scipy import stats

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless("knn_classify", "return np.sign(y[nearest].mean(axis=1))", "a mean has the sign of its sum")
harmless("larger_but_farther", "return (6 * x, x)", "any multiple of x above 1 will do")
harmless(
    "hard_split", "held_out = set(families[::8])", "an eighth of the families is still over 10% of the words"
)


@right("knn_classify")
def vote_by_counter(D, y, k):
    return [
        Counter(y[i] for i in heapq.nsmallest(k, range(len(y)), key=row.__getitem__)).most_common(1)[0][0]
        for row in D
    ]


@right("knn_classify")
def vote_by_threshold(D, y, k):
    return np.where((np.sort(D)[:, [k - 1]] >= D) @ y > 0, 1, -1)


@right("knn_classify")
def vote_by_crossing_out(D, y, k):
    total = np.zeros(len(D))
    for _ in range(k):
        nearest = D.argmin(axis=1)
        total += y[nearest]
        D[np.arange(len(D)), nearest] = np.inf
    return np.sign(total)


@right("knn_classify")
def vote_by_mode(D, y, k):
    return stats.mode(y[np.argpartition(D, k)[:, :k]], axis=1).mode


@wrong("knn_classify", told="The k farthest points vote")
def farthest_vote(D, y, k):
    return np.sign(y[np.argsort(D)[:, -k:]].sum(axis=1))


@wrong("knn_classify", told="That is the mean of the labels, which suits regression")
def vote_left_as_a_mean(D, y, k):
    return y[np.argsort(D)[:, :k]].mean(axis=1)


@wrong("knn_classify", told="You skip the nearest point")
def vote_skips_the_nearest(D, y, k):
    return np.sign(y[np.argsort(D)[:, 1 : k + 1]].sum(axis=1))


@wrong("knn_classify", told="Only the k-th nearest point has a say")
def only_kth_votes(D, y, k):
    return y[np.argsort(D)[:, k - 1]]


@wrong("knn_classify", told="You sort the columns of D")
def vote_down_the_columns(D, y, k):
    return np.sign(y[np.argsort(D, axis=0)[:k]].sum(axis=0))


@wrong("knn_classify", told="Your classes are 0 and 1")
def vote_of_zeros_and_ones(D, y, k):
    return (y[np.argsort(D)[:, :k]].sum(axis=1) > 0).astype(int)


@wrong("knn_classify")
def vote_weighted_by_nearness(D, y, k):
    near = np.argsort(D)[:, :k]
    return np.sign((y[near] / np.take_along_axis(D, near, 1)).sum(axis=1))


@wrong("knn_classify", told="You let only k − 1 points vote")
def vote_with_strict_threshold(D, y, k):
    return np.sign((np.sort(D)[:, [k - 1]] > D) @ y)


@wrong("knn_classify", told="You ask for a mean above ½, which suits labels 0")
def vote_mean_over_a_half(D, y, k):
    return np.where(y[np.argsort(D)[:, :k]].mean(axis=1) > 0.5, 1, -1)


@wrong("knn_classify", told="You pool the votes of all the queries")
def one_vote_for_all_queries(D, y, k):
    return np.sign(y[np.argsort(D)[:, :k]].sum())


@ready_made("knn_classify")
def vote_by_sklearn(D, y, k):
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(k, metric="precomputed").fit(np.zeros((len(y), len(y))), y).predict(D)


@right("knn_classify")
def vote_by_sorted_pairs(D, y, k):
    return tuple(
        1 if sum(label for _, label in sorted(zip(row, y, strict=False))[:k]) > 0 else -1 for row in D
    )


@wrong("knn_classify")
def vote_crossing_out_with_999(D, y, k):
    total = np.zeros(len(D))
    for _ in range(k):
        nearest = D.argmin(axis=1)
        total += y[nearest]
        D[np.arange(len(D)), nearest] = 999
    return np.sign(total)


@wrong("knn_classify", told="You read `argsort` as each point's rank")
def vote_with_order_taken_for_rank(D, y, k):
    return np.sign((np.argsort(D) < k) @ y)


@wrong("knn_classify", told="You let only k − 1 points vote")
def vote_with_slice_too_short(D, y, k):
    return np.sign(y[np.argsort(D)[:, 0 : k - 1]].sum(axis=1))


@wrong("knn_classify")
def vote_against_the_mean_label(D, y, k):
    return np.where(y[np.argsort(D)[:, :k]].mean(axis=1) > y.mean(), 1, -1)


@right("kernel_distances")
def distances_pair_by_pair(kernel, X, Z):
    def k(a, b):
        return kernel(a[None], b[None])[0, 0]

    return [[k(x, x) + k(z, z) - 2 * k(x, z) for z in Z] for x in X]


@right("kernel_distances")
def distances_from_one_gram(kernel, X, Z):
    P = np.vstack([X, Z])
    K = kernel(P, P)
    return (K.diagonal()[:, None] + K.diagonal() - 2 * K)[: len(X), len(X) :]


@right("kernel_distances")
def distances_in_place(kernel, X, Z):
    D = kernel(Z, X).T
    D *= -2
    D += np.add.outer(np.diag(kernel(X, X)), np.diag(kernel(Z, Z)))
    return D.clip(0)


@right("kernel_distances")
def distances_through_features(kernel, X, Z):
    from scipy.spatial.distance import cdist

    P = np.vstack([X, Z])
    s, U = np.linalg.eigh(kernel(P, P))
    F = U * np.sqrt(s.clip(0))
    return cdist(F[: len(X)], F[len(X) :], "sqeuclidean")


@wrong("kernel_distances", told="the square root of")
def distances_rooted(kernel, X, Z):
    return np.sqrt(np.diag(kernel(X, X))[:, None] + np.diag(kernel(Z, Z)) - 2 * kernel(X, Z))


@wrong("kernel_distances", told="Your result is the square of the one asked for")
def distances_squared_again(kernel, X, Z):
    return (np.diag(kernel(X, X))[:, None] + np.diag(kernel(Z, Z)) - 2 * kernel(X, Z)) ** 2


@wrong("kernel_distances", told="You take k(x, x) to be 1")
def distances_for_unit_diagonal(kernel, X, Z):
    return 2 - 2 * kernel(X, Z)


@wrong("kernel_distances", told="Expanding the square gives the cross term twice, and you have")
def distances_without_the_two(kernel, X, Z):
    return np.diag(kernel(X, X))[:, None] + np.diag(kernel(Z, Z)) - kernel(X, Z)


@wrong("kernel_distances", told="You add whole Gram matrices")
def distances_with_whole_grams(kernel, X, Z):
    return kernel(X, X) + kernel(Z, Z) - 2 * kernel(X, Z)


@wrong("kernel_distances", told="Both diagonals run along the rows of your result")
def distances_with_two_rows(kernel, X, Z):
    return np.diag(kernel(X, X)) + np.diag(kernel(Z, Z)) - 2 * kernel(X, Z)


@wrong("kernel_distances", told="You use the squared lengths of the points")
def distances_with_euclidean_lengths(kernel, X, Z):
    return (X**2).sum(1)[:, None] + (Z**2).sum(1) - 2 * kernel(X, Z)


@wrong("kernel_distances", told="You square k(x, x) and k(z, z)")
def distances_with_squared_diagonals(kernel, X, Z):
    return np.diag(kernel(X, X))[:, None] ** 2 + np.diag(kernel(Z, Z)) ** 2 - 2 * kernel(X, Z)


@wrong("kernel_distances", told="Your result is the transpose of the one asked for")
def distances_turned_round(kernel, X, Z):
    return np.diag(kernel(Z, Z))[:, None] + np.diag(kernel(X, X)) - 2 * kernel(Z, X)


@wrong("kernel_distances", told="That is ‖φ(x − z)‖²")
def kernel_of_the_difference(kernel, X, Z):
    return np.array([np.diag(kernel(x - Z, x - Z)) for x in X])


@ready_made("kernel_distances")
def distances_by_the_method(kernel, X, Z):
    return kernel.squared_distances(X, Z)


@right("kernel_distances")
def distances_as_quadratic_forms(kernel, X, Z):
    v = np.array([1, -1])
    return np.array([[v @ kernel(np.array([x, z]), np.array([x, z])) @ v for z in Z] for x in X])


@wrong("kernel_distances", told="You use k(x, x) in the place of k(z, z)")
def distances_with_one_diagonal_twice(kernel, X, Z):
    return 2 * np.diag(kernel(X, X))[:, None] - 2 * kernel(X, Z)


@wrong("kernel_distances", told="You measure between the points themselves")
def distances_between_the_points(kernel, X, Z):
    return ((X[:, None] - Z) ** 2).sum(axis=2)


@wrong("kernel_distances", told="Your result has the right size and the wrong sign")
def distances_with_wrong_sign(kernel, X, Z):
    return 2 * kernel(X, Z) - np.diag(kernel(X, X))[:, None] - np.diag(kernel(Z, Z))


@wrong("kernel_distances")
def distances_testing_one_diagonal_for_ones(kernel, X, Z):
    own_x, own_z = np.diag(kernel(X, X)), np.diag(kernel(Z, Z))
    return (2 if np.allclose(own_x, 1) else own_x[:, None] + own_z) - 2 * kernel(X, Z)


@wrong("kernel_distances")
def distances_kept_above_zero(kernel, X, Z):
    return np.maximum(np.diag(kernel(X, X))[:, None] + np.diag(kernel(Z, Z)) - 2 * kernel(X, Z), 1e-3)


@right("larger_but_farther")
def pair_as_lists(x):
    return [[100 * t for t in x], [0] * len(x)]


@right("larger_but_farther")
def pair_along_one_axis(x):
    a, i = x.copy(), np.argmax(abs(x))
    a[i] += np.sign(x[i])
    return a, x


@right("larger_but_farther")
def pair_barely_apart(x):
    return np.array([x * (1 + 1e-6), x])


@right("larger_but_farther")
def pair_far_to_the_side(x):
    from scipy.linalg import null_space

    return x + 5 * np.linalg.norm(x) * null_space(x[None])[:, 0], -x


@wrong("larger_but_farther", told="Here b has the larger kernel value and is the farther")
def pair_swapped(x):
    return x, 3 * x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_by_adding_ten(x):
    return x + 10, x


@wrong("larger_but_farther", told="Here a has the larger kernel value, but it is no")
def pair_equally_far(x):
    return 2 * x, 0 * x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_with_equal_values(x):
    side = np.zeros(len(x))
    side[:2] = -x[1], x[0]
    return x + side, x


@wrong("larger_but_farther", told="Here a has the larger kernel value, but it is no")
def pair_that_obeys_the_claim(x):
    return x, -x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_in_the_plane(x):
    return np.array([10, 10]), np.array([1, 1])


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_for_short_x(x):
    return 10 * x / np.linalg.norm(x), x


@wrong("larger_but_farther", told="Return two points, a and b, each with as many coordinates")
def pair_with_only_a(x):
    return 2 * x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_by_first_coordinate(x):
    a = x.copy()
    a[0] *= 3
    return a, x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_sharing_one_array(x):
    a = x
    a *= 2
    return a, x


@right("larger_but_farther")
def pair_hugely_apart(x):
    return 1e9 * x, 0.5 * x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_by_absolute_values(x):
    return 5 * abs(x), x


@wrong("larger_but_farther", told="Here a has the larger kernel value, but it is no")
def pair_by_adding_signs(x):
    return x + np.sign(x), 0 * x


@wrong("larger_but_farther", told="Return two points, a and b, each with as many coordinates")
def pair_cut_to_the_plane(x):
    return 3 * x[:2], x[:2]


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_stretched_in_two_coordinates(x):
    return np.r_[2 * x[:2], x[2:]], x


@wrong("larger_but_farther", told="Here k(x, a) is no larger than k(x, b)")
def pair_at_a_fixed_great_length(x):
    return 1000 * x / np.linalg.norm(x), x


@wrong("larger_but_farther", told="Here b has the larger kernel value and is the farther")
def pair_at_a_fixed_small_length(x):
    return 3 * x, 0.01 * x / np.linalg.norm(x)


@right("levenshtein")
def edits_from_the_front(a, b):
    @functools.cache
    def rest(i, j):
        if i == len(a) or j == len(b):
            return len(a) - i + len(b) - j
        return min(rest(i + 1, j) + 1, rest(i, j + 1) + 1, rest(i + 1, j + 1) + (a[i] != b[j]))

    return rest(0, 0)


@right("levenshtein")
def edits_by_plain_recursion(a, b):
    if not a or not b:
        return len(a + b)
    f = edits_by_plain_recursion
    return min(f(a[:-1], b) + 1, f(a, b[:-1]) + 1, f(a[:-1], b[:-1]) + (a[-1] != b[-1]))


@right("levenshtein")
def edits_in_a_float_table(a, b):
    T = np.add.outer(np.arange(len(a) + 1.0), np.arange(len(b) + 1.0))
    for i, j in np.ndindex(len(a), len(b)):
        T[i + 1, j + 1] = min(T[i, j + 1] + 1, T[i + 1, j] + 1, T[i, j] + (a[i] != b[j]))
    return T[-1, -1]


@right("levenshtein")
@functools.cache
def edits_cached(a, b):
    if not a or not b:
        return max(len(a), len(b))
    if a[0] == b[0]:
        return edits_cached(a[1:], b[1:])
    return 1 + min(edits_cached(a[1:], b), edits_cached(a, b[1:]), edits_cached(a[1:], b[1:]))


def edit_table(a, b, replace=1, keep=0, top=1, side=1, shift=0):
    T = np.add.outer(side * np.arange(len(a) + 1), top * np.arange(len(b) + 1))
    for i, j in np.ndindex(len(a), len(b)):
        cost = keep if a[i - shift] == b[j - shift] else replace
        T[i + 1, j + 1] = min(T[i, j + 1] + 1, T[i + 1, j] + 1, T[i, j] + cost)
    return T


@wrong("levenshtein", told="Replacing a letter costs you two edits, a deletion and an")
def edits_with_dear_replacement(a, b):
    return edit_table(a, b, replace=2)[-1, -1]


@wrong("levenshtein", told="An empty word is at distance 0 from everything in your")
def edits_with_zero_border(a, b):
    return edit_table(a, b, top=0, side=0)[-1, -1]


@wrong("levenshtein", told="When a is empty you charge nothing")
def edits_with_one_border(a, b):
    return edit_table(a, b, top=0)[-1, -1]


@wrong("levenshtein", told="You always return the greater length, as if a pair of letters")
def edits_never_free(a, b):
    return edit_table(a, b, keep=1)[-1, -1]


@wrong("levenshtein", told="You charge for letters that agree, and not for those that")
def edits_with_costs_swapped(a, b):
    return edit_table(a, b, keep=1, replace=0)[-1, -1]


@wrong("levenshtein", told="You never look at the last letters")
def edits_read_a_cell_early(a, b):
    return edit_table(a, b)[len(a) - 1, len(b) - 1]


@wrong("levenshtein", told="You compare the words position by position")
def edits_letter_by_letter(a, b):
    return sum(s != t for s, t in itertools.zip_longest(a, b))


@wrong("levenshtein")
def edits_as_the_whole_table(a, b):
    return edit_table(a, b)


@wrong("levenshtein")
def edits_with_no_base_case(a, b):
    f = edits_with_no_base_case
    return min(f(a[:-1], b) + 1, f(a, b[:-1]) + 1, f(a[:-1], b[:-1]) + (a[-1] != b[-1]))


@wrong("levenshtein")
def edits_by_matching_blocks(a, b):
    from difflib import SequenceMatcher

    steps = SequenceMatcher(None, a, b).get_opcodes()
    return sum(max(j - i, q - p) for tag, i, j, p, q in steps if tag != "equal")


@ready_made("levenshtein")
def edits_by_rapidfuzz(a, b):
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(a, b)


@right("levenshtein")
def edits_by_running_minimum(a, b):
    steps = row = np.arange(len(b) + 1)
    for letter in a:
        differs = [letter != other for other in b]
        row = np.r_[row[0] + 1, np.minimum(row[1:] + 1, row[:-1] + differs)]
        row = np.minimum.accumulate(row - steps) + steps
    return row[-1]


@wrong("levenshtein", told="When b is empty you charge nothing")
def edits_with_one_base_case_wrong(a, b):
    return edit_table(a, b, side=0)[-1, -1]


@wrong("levenshtein")
def edits_by_common_subsequence(a, b):
    common = (len(a) + len(b) - edit_table(a, b, replace=2)[-1, -1]) // 2
    return max(len(a), len(b)) - common


@wrong("levenshtein", told="In your result only the lengths count, as if replacing a letter")
def edits_by_length_alone(a, b):
    return edit_table(a, b, replace=0)[-1, -1]


@wrong("levenshtein")
def edits_ignoring_case(a, b):
    return edit_table(a.lower(), b.lower())[-1, -1]


@wrong("levenshtein")
def edits_ignoring_outer_spaces(a, b):
    return edit_table(a.strip(), b.strip())[-1, -1]


@right("edit_witness")
def witness_square_tuple(lengthscale):
    return "cat", "bat", "bad", "cad"


@right("edit_witness")
def witness_of_all_short_strings(lengthscale):
    return np.array(["".join(p) for n in range(5) for p in itertools.product("01", repeat=n)])


@right("edit_witness")
def witness_as_a_set(lengthscale):
    return {"", "a", "b", "ab", "ba"}


@right("edit_witness")
def witness_by_search(lengthscale):
    rng = np.random.default_rng(0)
    while True:
        words = ["".join(rng.choice(list("ab"), rng.integers(1, 4))) for _ in range(6)]
        if np.linalg.eigvalsh(kc.EditDistance(lengthscale)(words, words))[0] < -1e-6:
            return words


@wrong("edit_witness", told="Three different words, or fewer, can always be drawn as points")
def witness_of_three(lengthscale):
    return ["tremendous", "horrific", "outrageous"]


@wrong("edit_witness", told="On these words, at this ℓ, K is PSD up to")
def witness_on_a_line(lengthscale):
    return ["a", "aa", "aaa", "aaaa", "aaaaa"]


@wrong("edit_witness", told="On these words, at this ℓ, K is PSD up to")
def witness_all_one_apart(lengthscale):
    return ["cat", "bat", "rat", "hat", "mat"]


@wrong("edit_witness", told="On these words, at this ℓ, K is PSD up to")
def witness_of_strangers(lengthscale):
    return ["elephant", "microscope", "jazz", "university", "strawberry"]


@wrong("edit_witness", told="Three different words, or fewer, can always be drawn as points")
def witness_with_repeats(lengthscale):
    return ["cat", "cat", "bat", "bat"]


@wrong("edit_witness", told="Return only the words, as a list with one string for")
def witness_in_one_string(lengthscale):
    return "cat bat bad cad"


@wrong("edit_witness", told="Return only the words, as a list with one string for")
def witness_as_a_matrix(lengthscale):
    return kc.EditDistance(lengthscale)(["cat", "bat", "bad", "cad"])


@wrong("edit_witness", told="Return only the words, as a list with one string for")
def witness_with_its_vector(lengthscale):
    return ["cat", "bat", "bad", "cad"], [1, -1, 1, -1]


@wrong("edit_witness", told="Three different words, or fewer, can always be drawn as points")
def witness_left_empty(lengthscale):
    return []


@ready_made("edit_witness")
def witness_by_the_course(lengthscale):
    words = ["cat", "bat", "bad", "cad"]
    return kc.find_counterexample(kc.EditDistance(lengthscale), points=words).points


@right("edit_witness")
def witness_in_greek_with_repeats(lengthscale):
    return (a + b for a in "αββ" for b in "γδ")


@wrong("edit_witness", told="On these words, at this ℓ, K is PSD up to")
def witness_spread_too_wide(lengthscale):
    return [a * 10 + b * 10 for a in "ab" for b in "cd"]


@wrong("edit_witness", told="Return only the words, as a list with one string for")
def witness_as_its_eigenvalue(lengthscale):
    return np.linalg.eigvalsh(kc.EditDistance(lengthscale)(["cat", "bat", "bad", "cad"]))[0]


@wrong("edit_witness", told="Return only the words, as a list with one string for")
def witness_as_lists_of_letters(lengthscale):
    return list(itertools.product("ab", repeat=2))


@right("hard_split")
def split_by_first_letter(words):
    return [word[0] in "abcd" for word in words]


@right("hard_split")
def split_by_last_of_the_alphabet(words):
    return words >= "p"


@right("hard_split")
def split_by_hashed_stem(words):
    return np.array([zlib.crc32(word[:4].encode()) % 4 == 0 for word in words])


@right("hard_split")
def split_by_drawn_stems(words):
    stems, family = np.unique([word[:3] for word in words], return_inverse=True)
    return (np.random.default_rng(1).random(len(stems)) < 0.3)[family]


@right("hard_split")
def split_by_alphabetical_rank(words):
    return np.argsort(np.argsort(words)) < len(words) // 2


@right("hard_split")
def split_of_words_with_no_relatives(words):
    sizes = Counter(word[:4] for word in words)
    return np.array([sizes[word[:4]] <= 2 for word in words])


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_at_random_again(words):
    return np.random.default_rng(5).random(len(words)) < 0.5


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_off_the_first_quarter(words):
    return np.arange(len(words)) < len(words) // 4


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_by_ending(words):
    return np.char.endswith(words, "s")


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_off_long_words(words):
    return np.char.str_len(words) > 9


@wrong("hard_split", told="Between 10% and 60% of the words must be test words,")
def split_with_sides_swapped(words):
    return words >= "d"


@wrong("hard_split", told="Between 10% and 60% of the words must be test words,")
def split_too_small(words):
    return np.char.startswith(words, "un")


@wrong("hard_split", told="Return True or False for each word, not words, indices or")
def split_as_indices(words):
    return np.flatnonzero(words < "e")


@wrong("hard_split", told="Return True or False for each word, not words, indices or")
def split_as_words(words):
    return words[words < "e"]


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_of_the_sorted_list(words):
    return np.sort(words) < "e"


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_by_long_stems(words):
    return np.array([zlib.crc32(word[:8].encode()) % 4 == 0 for word in words])


@ready_made("hard_split")
def split_by_the_labels(words):
    label = dict(zip(*kc.datasets.words(), strict=False))
    return np.array([label[word] > 0 for word in words])


def every_nth_family_met(words, letters, n):
    families = list(dict.fromkeys(word[:letters] for word in words))
    return np.isin([word[:letters] for word in words], families[::n])


@right("hard_split")
def split_by_families_as_they_come(words):
    return every_nth_family_met(words, 4, 4)


@right("hard_split")
def split_by_narrow_families_as_they_come(words):
    return every_nth_family_met(words, 6, 4)


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_by_too_narrow_families_as_they_come(words):
    return every_nth_family_met(words, 7, 4)


@wrong("hard_split", told="Many of your test words still get help from the training")
def split_by_last_letters(words):
    return np.array([zlib.crc32(word[-3:].encode()) % 3 == 0 for word in words])


FIRST_ORDER = np.random.default_rng(0).permutation(kc.datasets.words()[0])


@wrong("hard_split", told="Your split passes with the words in one order, and fails")
def split_memorised(words):
    return FIRST_ORDER < "e"


@wrong("hard_split", told="Your split passes with the words in one order, and fails")
def largest_split_memorised(words):
    return np.argsort(np.argsort(FIRST_ORDER)) < 0.6 * len(words) - 1
