"""What several test modules share."""

import json
import random
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from hypothesis import strategies as st

TESTS = Path(__file__).parent

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "a", "the", "über", "42"]
token_lists = st.lists(st.lists(st.sampled_from(WORDS), max_size=9), min_size=1, max_size=9)


def cases(name):
    return json.loads((TESTS / "cases" / f"{name}.json").read_text(encoding="utf-8"))


def dense(matrix):
    return matrix.toarray() if sp.issparse(matrix) else np.asarray(matrix)


def named_rows(matrix, names):
    """Each row as {name: value}, without the zeros."""
    return [
        {name: value for name, value in zip(names, row, strict=True) if value}
        for row in dense(matrix).tolist()
    ]


def bag_rows(bag, documents):
    return named_rows(bag.fit_transform(documents), bag.get_feature_names_out())


def among_noise(*expressions, times=6):
    generator = random.Random(0)

    def noise():
        return " ".join("".join(generator.choices("bcdfg", k=4)) for _ in range(4))

    return [f"{noise()} {expression} {noise()}" for expression in expressions for _ in range(times)]
