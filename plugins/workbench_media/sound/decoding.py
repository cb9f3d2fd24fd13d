"""A recording as one channel at one rate, without the silence at its ends."""

from fractions import Fraction
from pathlib import Path
from typing import IO

import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal

from workbench.api import Floats
from workbench_media.measured import Unusable

# Everything is measured in the band that a telephone keeps, so that sample rates can be mixed.
RATE, TOP = 8000, 3600
MAX_SECONDS = 300
MAX_SAMPLES = 60_000_000
_LOWEST_RATE = 1000
_TICK = RATE // 200


def decode(file: Path | IO[bytes]) -> Floats:
    """The samples at `RATE`, with a peak of 1."""
    try:
        # Opened here, so that the system's own refusals are told apart from damage.
        stream = file.open("rb") if isinstance(file, Path) else file
        with stream, soundfile.SoundFile(stream) as sound:
            rate = sound.samplerate
            if sound.frames > MAX_SECONDS * rate:
                raise Unusable(f"longer than the limit of {MAX_SECONDS // 60} minutes")
            if sound.frames * sound.channels > MAX_SAMPLES:
                raise Unusable(f"over the limit of {MAX_SAMPLES // 10**6} million samples")
            if rate < _LOWEST_RATE:
                raise Unusable(f"sampled at under {_LOWEST_RATE:,} Hz")
            channels = sound.read(sound.frames, "float32", always_2d=True)
    except soundfile.SoundFileError:
        raise Unusable("damaged, or not a kind of recording that can be read") from None
    if len(channels) < 2 or not np.ptp(np.nan_to_num(channels, False, 0, 0, 0), axis=0).any():
        raise Unusable("silent")
    # Mixing would cancel channels that are out of phase, and add the noise of idle ones.
    samples = channels[:, channels.std(axis=0).argmax()].astype(np.float64)
    ratio = Fraction(RATE, rate).limit_denominator(1000) or Fraction(1, 1000)
    samples = signal.resample_poly(samples - samples.mean(), *ratio.as_integer_ratio())
    return np.asarray(samples / max(np.abs(samples).max(), 1e-30))


def frames_of(samples: Floats, size: int, step: int) -> Floats:
    """Overlapping stretches, one to a row. There is always at least one."""
    return sliding_window_view(np.pad(samples, (0, max(size - len(samples), 0))), size)[::step]


def trim(samples: Floats) -> Floats:
    """From the first to the last stretch within 35 dB of the loudest and 6 dB above the noise."""
    power = ndimage.uniform_filter1d(frames_of(samples, _TICK, _TICK).var(axis=1), 3)
    lasting = ndimage.minimum_filter1d(power, 7, mode="constant")
    # A click is over within 35 ms. It counts only if there is nothing else.
    level = ndimage.maximum_filter1d(lasting, 7) if lasting.max() > power.max() / 1000 else power
    # With no silence at all, the quietest stretch is no measure of the noise.
    noise = min(4 * np.quantile(level, 0.05), level.max() / 10)
    loud = np.flatnonzero(level >= max(level.max() * 10**-3.5, noise))
    # Smoothing has spread each edge by a tick.
    start = loud[0] + (loud[0] > 0)
    end = max(loud[-1] + (loud[-1] == len(level) - 1), start + 1)
    return samples[start * _TICK : end * _TICK] if len(loud) > 2 else samples
