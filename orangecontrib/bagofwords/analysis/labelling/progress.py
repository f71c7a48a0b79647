"""How often the model is right on the random sample, as the labels grew."""

from dataclasses import dataclass

import numpy as np

from orangecontrib.bagofwords.analysis.intervals import wilson
from orangecontrib.bagofwords.core.wording import counted, percent

#: With a smaller sample nothing is said of accuracy, and with one smaller than this, of its growth.
LEAST_SAMPLE, _LEAST_FOR_TREND = 5, 25
_N_EARLIER = 6
#: What doubling the labels must have gained, to be worth doing again.
_WORTHWHILE = 0.03


def earlier_sizes(n_labels: int) -> list[int]:
    """Each about √2 times the one before. They stay as labels come, so each is trained once."""
    sizes = [round(10 * 2 ** (step / 2)) for step in range(40)]
    return [size for size in sizes if size < 0.9 * n_labels][-_N_EARLIER:]


@dataclass(frozen=True)
class Curve:
    #: Numbers of labels, and for each the share of the sample that a model of that many gets right.
    sizes: np.ndarray
    accuracies: np.ndarray
    n_sampled: int
    #: As many answers would tell as much if no text had copies.
    worth: float

    @property
    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        return wilson(self.accuracies, self.worth)

    def verdict(self, commonest: tuple[str, float] | None = None) -> str:
        """`commonest` is the code that guessing would give, with its share."""
        guess = ""
        if commonest:
            code, share = commonest
            guess = f" Always guessing “{code}” would be right {percent(share)} of the time."
        return f"{self.accuracy('you')}{guess}\n\n{self._trend()}"

    def accuracy(self, coder: str) -> str:
        low, high = (float(ends[-1]) for ends in self.intervals)
        return (
            f"The model codes about {percent(self.accuracies[-1])} of the other documents as "
            f"{coder} would (probably between {percent(low)} and {percent(high)}), judged by "
            f"{counted(self.n_sampled, 'answer')} drawn at random."
        )

    def _trend(self) -> str:
        if self.n_sampled < _LEAST_FOR_TREND or len(self.sizes) < 3:
            return "Keep labelling: so few cannot tell whether it still improves."
        # The slope of a line, since two points alone differ by chance.
        recent = self.sizes >= self.sizes[-1] / 3
        gain = np.polyfit(np.log2(self.sizes[recent]), self.accuracies[recent], 1)[0]
        if gain >= _WORTHWHILE:
            return (
                f"More labelling still pays: lately, twice the labels gave about {100 * gain:.0f} "
                "points more."
            )
        return "More labels have lately made it little better, but they narrow the intervals."
