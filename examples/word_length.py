"""A method of one's own. From this folder: samehand validate CORPUS --method word_length:WordLength"""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression


class WordLength(ClassifierMixin, BaseEstimator):
    """Mendenhall's idea: compare how often each side uses words of each length."""

    def __init__(self, longest=12):
        self.longest = longest

    def fit(self, problems, y):
        self.regression_ = LogisticRegression(C=100).fit(self._distances(problems), y)
        self.classes_ = self.regression_.classes_
        return self

    def decision_function(self, problems):
        return self.regression_.decision_function(self._distances(problems))

    def _distances(self, problems):
        return [[np.abs(self._curve(p.questioned) - self._curve(p.known)).sum()] for p in problems]

    def _curve(self, texts):
        lengths = [min(len(word), self.longest) for text in texts for word in text.split()]
        return np.bincount(lengths, minlength=self.longest + 1) / len(lengths)
