"""Ten simulated English vowels."""

from workbench.api import Gaussian, Generator

# F2 and F1 in Hz, near those of American men, under a word that has the vowel.
_FORMANTS = {
    "heed": (2290, 270),
    "hid": (1990, 390),
    "head": (1840, 530),
    "had": (1720, 660),
    "hod": (1090, 730),
    "hawed": (840, 570),
    "hood": (1020, 440),
    "who’d": (870, 300),
    "hud": (1190, 640),
    "heard": (1350, 490),
}

TEN_VOWELS = Generator(
    id="vowels10",
    name="Ten vowels",
    help="Simulated formants F2 and F1 (Hz) of ten English vowels.",
    features=("F2", "F1"),  # F2 has three times the range, so it takes the wide axis
    noise=50,
    gaussians=tuple(
        Gaussian(word, (f2, f1), (1 + f2 / 1400, 0.5 + f1 / 1200), 0.35)
        for word, (f2, f1) in _FORMANTS.items()
    ),
)
