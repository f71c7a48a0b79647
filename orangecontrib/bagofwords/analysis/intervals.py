"""95 % intervals."""

import numpy as np

Z = 1.959964


def wilson(share: np.ndarray | float, n: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """Of a share that was seen in n independent cases (Wilson, 1927). With none, 0 to 1."""
    middle = (n * share + Z**2 / 2) / (n + Z**2)
    half = Z * np.sqrt(n * share * (1 - share) + Z**2 / 4) / (n + Z**2)
    return np.clip(middle - half, 0, 1), np.clip(middle + half, 0, 1)


def mean_and_margin(values: np.ndarray, weights: np.ndarray, n: float) -> tuple[float, float]:
    """Of values that amount to n independent ones."""
    mean = float(np.average(values, weights=weights))
    variance = np.average((values - mean) ** 2, weights=weights)
    return mean, float(Z * np.sqrt(variance / max(n - 1, 1)))
