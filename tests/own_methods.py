"""Methods and encoders as a user would write them."""

import zlib

import numpy as np


def hashed_words(texts):
    rows = np.zeros((len(texts), 64))
    for row, text in zip(rows, texts, strict=True):
        np.add.at(row, [zlib.crc32(word.encode()) % 64 for word in text.split()], 1)
    return rows


class Cosine:
    """Every score is far above 0."""

    def fit(self, problems, y):
        self.mean_ = hashed_words([text for problem in problems for text in problem.texts]).mean(axis=0)
        return self

    def decision_function(self, problems):
        sides = [hashed_words([" ".join(p.questioned), " ".join(p.known)]) + self.mean_ for p in problems]
        return [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in sides]


class Memory:
    """Perfect on the authors that it has met, and no better than chance on others."""

    def fit(self, problems, y):
        self.answers_ = {zlib.crc32(p.questioned[0].encode()): int(same) for p, same in zip(problems, y, strict=True)}
        return self

    def decision_function(self, problems):
        keys = [zlib.crc32(p.questioned[0].encode()) for p in problems]
        return [self.answers_.get(key, key % 100 / 100) for key in keys]


class Opaque(Cosine):
    def fit(self, problems, y):
        self.squash_ = lambda score: score**2
        return super().fit(problems, y)


class Hooked(Opaque):
    def get_state(self):
        return {"mean": self.mean_}

    def set_state(self, state):
        self.mean_ = state["mean"]
