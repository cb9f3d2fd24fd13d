"""A recording's duration, pitch, formants and cepstra, and its spectrogram."""

from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageDraw
from scipy import fft, signal

from workbench.api import Floats
from workbench_media.measured import THUMBNAIL_SIDE, Measured, as_jpeg
from workbench_media.sound.decoding import RATE, TOP, decode, frames_of, trim
from workbench_media.sound.formants import find_formants
from workbench_media.sound.pitch import find_voice

UNITS = {"duration": "s", "F0": "Hz", "F1": "Hz", "F2": "Hz"}
_FRAME, _STEP, _SPECTRUM = RATE // 40, RATE // 100, 256
_BANDS, _CEPSTRA = 24, 13
_THIRDS = "start", "middle", "end"
_FORMANT_COLOUR = "#e0107f"


def measure_sound(file: Path | IO[bytes]) -> Measured:
    samples = trim(decode(file))
    voice = find_voice(samples)
    formants = voice and find_formants(samples, voice)
    first, second = formants or (np.nan, np.nan)
    values = {
        "duration": round(len(samples) / RATE, 3),
        "F0": round(voice.pitch, 1) if voice else np.nan,
        "F1": round(first, 1),
        "F2": round(second, 1),
    }
    # Speech loses about 6 dB an octave, which the difference of neighbours puts back.
    even = signal.lfilter([1, -0.97], 1, samples)
    for third, cepstra in zip(_THIRDS, _cepstra(even), strict=True):
        values |= {f"c{n} {third}": round(float(value), 3) for n, value in enumerate(cepstra)}
    place = voice.strongest / len(samples) if voice else 0
    return Measured(values, _spectrogram(even, formants or (), place))


def measure_waveform(file: Path | IO[bytes]) -> Measured:
    """The samples of 20 ms from the middle, for showing why features are needed."""
    samples = trim(decode(file))
    stretches = frames_of(samples, RATE // 50, 1)
    middle = stretches[len(stretches) // 2]
    width, height = 2 * THUMBNAIL_SIDE, THUMBNAIL_SIDE
    image = Image.new("RGB", (width, height), "white")
    points = np.column_stack([np.linspace(0, width, len(middle)), height * (0.5 - 0.45 * middle)])
    ImageDraw.Draw(image).line(points.ravel().tolist(), "#202020", 5, "curve")
    values = {f"sample {n}": round(float(value), 4) for n, value in enumerate(middle, 1)}
    return Measured(values, as_jpeg(image.reduce(2)))


def _power(samples: Floats, size: int, step: int) -> Floats:
    frames = frames_of(samples, size, step) * signal.get_window("hamming", size)
    power: Floats = np.abs(fft.rfft(frames, _SPECTRUM)) ** 2 + 1e-30
    return power


def _cepstra(samples: Floats) -> Floats:
    """The mean mel-frequency cepstrum of each third. The loudness makes no difference."""
    mels = np.log1p(fft.rfftfreq(_SPECTRUM, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(60 / 700), np.log1p(TOP / 700), _BANDS + 2)
    spacing = edges[1] - edges[0]
    triangles = np.maximum(1 - np.abs(mels[:, None] - edges[1:-1]) / spacing, 0)
    bands = _power(samples, _FRAME, _STEP) @ triangles
    # The floor hides what differs between one kind of file's silence and another's.
    cepstra = fft.dct(np.log(bands / bands.max() + 1e-6), norm="ortho")[:, :_CEPSTRA]
    return np.asarray(np.repeat(cepstra, 3, axis=0).reshape(3, -1, _CEPSTRA).mean(axis=1))


def _spectrogram(samples: Floats, formants: tuple[float, ...], place: float) -> bytes:
    """Time across and frequency upwards, with the formants marked where they were measured."""
    width, height = THUMBNAIL_SIDE, THUMBNAIL_SIDE * 3 // 4
    # Frames shorter than two periods show the formants, and not the harmonics.
    power = _power(samples, RATE // 160, max(len(samples) // (4 * width), 4))
    fine = Image.fromarray(power.T[::-1].astype(np.float32) / np.float32(power.max()))
    cells = np.asarray(fine.resize((width, height), Image.Resampling.BILINEAR)) + 1e-12
    paleness = np.clip(-10 * np.log10(cells / cells.max()) / 45, 0, 1) ** 0.7
    image = Image.fromarray((40 + 215 * paleness).astype(np.uint8)).convert("RGB")
    draw, x = ImageDraw.Draw(image), float(np.clip(place * width, 36, width - 50))

    def write(x: float, y: float, text: str, anchor: str, colour: str = "#202020") -> None:
        draw.text((x, y), text, colour, None, anchor, stroke_width=2, stroke_fill="white")

    write(2, 2, f"{RATE // 2000} kHz", "lt")
    write(2, height - 2, "0", "lb")
    write(width - 2, height - 2, f"{len(samples) / RATE:.2f} s", "rb")
    for number, frequency in enumerate(formants, 1):
        y = height * (1 - 2 * frequency / RATE)
        draw.line((x - 18, y, x + 18, y), _FORMANT_COLOUR, 2)
        side = -1 if number == 1 else 1
        write(x + 21 * side, y, f"F{number}", "rm" if number == 1 else "lm", _FORMANT_COLOUR)
    return as_jpeg(image)
