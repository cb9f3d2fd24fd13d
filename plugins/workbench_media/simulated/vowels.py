"""Synthesised vowels: a buzz at the pitch, through a resonator for each formant.

The formants are round figures for a man's voice. A shorter throat raises them all in proportion.
"""

import io
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import soundfile
from scipy import signal

from workbench.api import Floats

_RATE = 8000
VOWELS = {"ah": (730, 1100, 2450), "aw": (570, 850, 2400), "oo": (320, 880, 2250)}
_BANDWIDTHS = 70, 90, 130
# The usual pitch, and how much higher the formants are.
_VOICES = (120, 1.0), (205, 1.14), (250, 1.25)


def synthesise(pitch: float, formants: Sequence[float], seconds: float, rate: int) -> Floats:
    """With a peak of 1, and 10 ms to swell and to fade."""
    time = np.arange(round(seconds * rate)) / rate
    harmonics = np.arange(1, min(rate / 2, 5000) / pitch)
    samples = np.sin(2 * np.pi * pitch * np.outer(time, harmonics)) @ (1 / harmonics)
    for frequency, bandwidth in zip(formants, _BANDWIDTHS, strict=False):
        pole = np.exp(np.pi * (2j * frequency - bandwidth) / rate)
        samples = signal.lfilter([1], [1, -2 * pole.real, abs(pole) ** 2], samples)
    samples *= np.minimum(np.minimum(time, time[::-1]) / 0.01, 1)
    return np.asarray(samples / np.abs(samples).max())


@lru_cache(maxsize=1)  # A lesson measures the same files in two ways.
def recordings(count: int, seed: int = 0) -> dict[str, bytes]:
    """WAV files by their paths. Each speaker, a man, a woman or a child, says each vowel once."""
    random, files = np.random.default_rng(seed), {}
    for speaker in range(count // len(VOWELS) + 1):
        pitch, size = np.array(_VOICES[speaker % 3]) * random.normal(1, (0.08, 0.03))
        for vowel, formants in VOWELS.items():
            own = size * random.normal(1, 0.05, 3) * formants
            said = synthesise(pitch * random.normal(1, 0.04), own, random.uniform(0.15, 0.3), _RATE)
            samples = np.pad(said * random.uniform(0.3, 0.9), random.integers(400, 900, 2))
            samples += random.normal(0, 0.0005, len(samples))
            soundfile.write(content := io.BytesIO(), samples, _RATE, format="WAV")
            files[f"{vowel}/speaker{speaker + 1:02}.wav"] = content.getvalue()
    return dict(list(files.items())[:count])
