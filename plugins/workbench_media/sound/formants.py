"""Formants by analysis through synthesis: the resonances that best explain the harmonics' levels.

A voice samples the vocal tract's response only at multiples of its pitch. Linear prediction is
drawn to the nearest harmonic, which for a child can be far from the formant. So the level in dB
at each harmonic f is fitted instead, by least squares from many starts, with

    a smooth slope + Σ 20 log₁₀ |p|² / (|jf − p| |jf − p*|),  p = −B/2 + jF

over four resonances of frequency F and bandwidth B. A prior keeps each B near a usual one.
"""

from itertools import product

import numpy as np
from scipy import signal

from workbench.api import Floats
from workbench_media.sound.decoding import RATE, TOP
from workbench_media.sound.pitch import Voice

_SPECTRUM = 8192
_FEWEST_HARMONICS = 4
_DB = 10 / np.log(10)
# How many dB of misfit it costs to be a factor of e from the usual F1 to F4, and B1 to B4.
_PRIOR = np.diag([0, 0, 8, 8, 5, 5, 4, 3])
_USUAL = np.array([0, 0, *np.log([2700, 3800]), 0, 0, 0, 0])
_STARTS = np.array(
    [
        (first, second, third, third + 1000)
        for first, second, third in product(
            (300, 450, 650, 900), (750, 1000, 1400, 1900, 2400, 3000), (2300, 2900, 3600)
        )
        if first + 150 < second < third - 200
    ],
    float,
)


def find_formants(samples: Floats, voice: Voice) -> tuple[float, float] | None:
    """F1 and F2 in Hz where the voice is strongest, unless it has too few harmonics to tell."""
    frequencies, levels, noise = _harmonics(samples, voice)
    clear = levels - noise
    if np.count_nonzero((clear > 6) & (levels > levels.max() - 50)) < _FEWEST_HARMONICS:
        return None
    centres, misfits = _fit(frequencies, levels, np.clip(clear / 15, 0.15, 1))
    # The voice's own hump at its lowest harmonics, or the nose, can pass for a resonance. So a fit
    # with two very low ones, or one that crowds in below the rest, must be much better than others.
    pitch = voice.pitch_there
    is_crowded = (centres[:, 0] < 1.5 * pitch) & (centres[:, 2] < 2400 * _shortness(pitch))
    suspicion = np.select([centres[:, 1] < 620 + 0.6 * pitch, is_crowded], [2.5, 1.5], 1)
    first, second = centres[np.argmin(misfits * suspicion), :2]
    return float(first), float(second)


def _shortness(pitch: float) -> float:
    """Higher voices come from shorter throats, whose formants are higher by about this factor."""
    return float((pitch / 150) ** 0.25)


def _harmonics(samples: Floats, voice: Voice) -> tuple[Floats, Floats, Floats]:
    """Each harmonic's frequency and level, and the level half-way to its neighbours."""
    pitch = voice.pitch_there
    half = round(max(3 / pitch, 0.025) * RATE)
    part = samples[max(voice.strongest - half, 0) : voice.strongest + half]
    power = np.abs(np.fft.rfft(part * signal.get_window("hann", len(part)), _SPECTRUM)) ** 2
    frequencies = pitch * np.arange(1, TOP // pitch + 1)

    def around(offset: float, reach: float) -> Floats:
        places = frequencies[:, None] + pitch * (offset + np.linspace(-reach, reach, 15))
        return np.asarray(np.interp(places, np.fft.rfftfreq(_SPECTRUM, 1 / RATE), power + 1e-12))

    between = np.minimum(around(-0.5, 0.1).mean(axis=1), around(0.5, 0.1).mean(axis=1))
    return frequencies, _DB * np.log(around(0, 0.25).max(axis=1)), _DB * np.log(between)


def _fit(f: Floats, levels: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each start's resonances and misfit, by Levenberg–Marquardt in log F and log (B / usual B)."""
    x = f / TOP
    slopes = np.column_stack([np.ones_like(x), np.log(x), x, x**2, np.exp(-f / 300)])
    slopes = slopes * weights[:, None]
    # The slope is linear in its terms, so it is projected out. Its bends are held back a little.
    ridge = np.diag([0, 0, 0.15, 0.15, 0.15]) ** 2
    unsloped = np.eye(len(f)) - slopes @ np.linalg.solve(slopes.T @ slopes + ridge, slopes.T)
    unsloped = unsloped * weights
    usual = _USUAL + (_USUAL > 0) * np.log(_shortness(f[0]))

    def misfit(guess: Floats) -> tuple[Floats, Floats]:
        response, gradient = _response(f, guess)
        errors = np.hstack([(response - levels) @ unsloped.T, (guess - usual) @ _PRIOR])
        pull = np.broadcast_to(_PRIOR, (len(guess), 8, 8))
        return errors, np.concatenate([unsloped @ gradient, pull], axis=1)

    guess = np.hstack([np.log(_STARTS), np.zeros_like(_STARTS)])
    low = np.array([*np.log([200, 500, 1400, 2600]), *[-2] * 4])
    high = np.array([*np.log([1300, 3600, 4600, 9000]), *[2] * 4])
    damping = np.full(len(guess), 300.0)
    errors, jacobian = misfit(guess)
    for _ in range(20):
        normal = jacobian.mT @ jacobian + damping[:, None, None] * np.diag([1] * 4 + [0.05] * 4)
        step = np.linalg.solve(normal, jacobian.mT @ errors[..., None])[..., 0]
        tried = np.clip(guess - step, low, high)
        new_errors, new_jacobian = misfit(tried)
        better = (new_errors**2).sum(axis=1) < (errors**2).sum(axis=1)
        guess[better], errors[better] = tried[better], new_errors[better]
        jacobian[better] = new_jacobian[better]
        damping *= np.where(better, 0.4, 5)
    return np.sort(np.exp(guess[:, :4])), (errors**2).sum(axis=1)


def _response(f: Floats, guess: Floats) -> tuple[Floats, Floats]:
    """The resonances' level at each frequency, less a constant, and its gradient."""
    centre, f = np.exp(guess[:, None, :4]), f[:, None]
    usual = 50 + 0.03 * centre
    half = (usual * np.exp(guess[:, None, 4:]) / 2) ** 2
    below, above = (f - centre) ** 2 + half, (f + centre) ** 2 + half
    by_width = -2 * half * (1 / below + 1 / above)
    by_centre = 2 * centre * ((f - centre) / below - (f + centre) / above)
    by_centre += by_width * 0.03 * centre / usual
    return -_DB * np.log(below * above).sum(axis=2), _DB * np.dstack([by_centre, by_width])
