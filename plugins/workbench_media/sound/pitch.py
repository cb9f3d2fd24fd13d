"""Pitch by YIN: the shortest lag at which a frame nearly repeats itself.

With d(τ) = Σ (x[t] − x[t + τ])², the aperiodicity at τ is d(τ) over the mean of d(1) … d(τ).
"""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from workbench.api import Floats
from workbench_media.sound.decoding import RATE, frames_of

_LOWEST, _HIGHEST_ROUGH, _HIGHEST = 55, 400, 1600
_FINE = 2 * RATE
_WINDOW, _LONGEST_LAG = _FINE // 40, _FINE // _LOWEST
_MOST_FRAMES = 300
_MOST_APERIODIC = 0.3
_BAND = signal.butter(1, (50, 1200), "bandpass", fs=_FINE, output="sos")


@dataclass(frozen=True)
class Voice:
    """The median pitch in Hz, and the sample and the pitch where the voice is strongest."""

    pitch: float
    strongest: int
    pitch_there: float


def find_voice(samples: Floats) -> Voice | None:
    fine = signal.sosfilt(_BAND, signal.resample_poly(samples, _FINE // RATE, 1))
    step = max(_FINE // 100, len(fine) // _MOST_FRAMES)
    frames = frames_of(fine, _WINDOW + _LONGEST_LAG, step)
    pitches, power = _pitches(frames), frames.var(axis=1)
    voiced = np.isfinite(pitches) & (power > power.max() / 100)
    if voiced.sum() < min(3, len(frames)):
        return None
    pitch = float(np.quantile(pitches[voiced], 0.5, method="nearest"))
    usual = voiced & (np.abs(np.log(pitches / pitch)) < 0.3)
    # The middle of the loud part, since its start is often a glide from a consonant.
    loud = np.flatnonzero(usual & (power >= power[usual].max() / 2))
    frame = loud[len(loud) // 2]
    middle = (frame * step + frames.shape[1] // 2) * RATE // _FINE
    return Voice(pitch, int(middle), float(pitches[frame]))


def _pitches(frames: Floats) -> Floats:
    """Each frame's, or NaN where it does not repeat."""
    products = signal.fftconvolve(frames, frames[:, _WINDOW - 1 :: -1], "valid", axes=1)
    energy = np.cumsum(np.pad(frames**2, ((0, 0), (1, 0))), axis=1)
    energy = energy[:, _WINDOW:] - energy[:, :-_WINDOW]
    d = np.maximum(energy[:, :1] + energy - 2 * products, 1e-12)[:, 1:]
    lags = np.arange(1, d.shape[1] + 1)
    aperiodicity = d * lags / np.cumsum(d, axis=1)
    before, here, after = aperiodicity[:, :-2], aperiodicity[:, 1:-1], aperiodicity[:, 2:]
    is_dip = (here < before) & (here <= after) & (lags[1:-1] >= _FINE // _HIGHEST)
    # A parabola through each dip finds its bottom between the lags.
    shift = (before - after) / np.where(is_dip, 2 * (before - 2 * here + after), np.inf)
    depth = np.where(is_dip, np.maximum(here - (before - after) * shift / 4, 0), np.inf)
    # A low voice's first formant rings on between its pulses, and passes for a rough high pitch.
    depth[(lags[1:-1] < _FINE / _HIGHEST_ROUGH) & (depth > 0.04)] = np.inf
    best = depth.min(axis=1)
    chosen = np.argmax(depth <= 1.5 * best[:, None] + 0.03, axis=1)
    periods = lags[1:-1][chosen] + shift[np.arange(len(frames)), chosen]
    return np.where(best < _MOST_APERIODIC, _FINE / periods, np.nan)
