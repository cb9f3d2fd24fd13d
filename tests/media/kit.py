"""Pictures and vowels with known measurements, made without the package's own simulations."""

import io

import numpy as np
import soundfile
from PIL import Image
from scipy import signal

# The pitch, F1, F2 and F3 of the vowels of "heed", "head", "had", "hod", "hawed" and "who'd".
VOICES = {
    "man": [
        (136, 270, 2290, 3010), (130, 530, 1840, 2480), (127, 660, 1720, 2410),
        (124, 730, 1090, 2440), (129, 570, 840, 2410), (141, 300, 870, 2240),
    ],
    "woman": [
        (235, 310, 2790, 3310), (223, 610, 2330, 2990), (210, 860, 2050, 2850),
        (212, 850, 1220, 2810), (216, 590, 920, 2710), (231, 370, 950, 2670),
    ],
    "child": [
        (272, 370, 3200, 3730), (260, 690, 2610, 3570), (251, 1010, 2320, 3320),
        (256, 1030, 1370, 3170), (263, 680, 1060, 3180), (274, 430, 1170, 3260),
    ],
}  # fmt: skip
RATES = 8000, 11025, 16000, 22050, 44100, 48000


def vowel(pitch, formants, rate, source="pulses", widths=(60, 90, 120, 150), seconds=0.25):
    time = np.arange(round(seconds * rate)) / rate
    if source == "glottis":
        phase = time * pitch % 1
        opening, closing = np.sin(np.pi * phase / 0.8) ** 2, np.cos(np.pi * (phase - 0.4) / 0.32)
        samples = np.gradient(np.select([phase < 0.4, phase < 0.56], [opening, closing]))
    else:
        harmonics = np.arange(1, min(rate / 2, 5000) / pitch)
        waves = np.sin(2 * np.pi * pitch * np.outer(time, harmonics))
        samples = waves @ harmonics ** (-1.0 if source == "sawtooth" else 0.0)
    for centre, width in zip(formants, widths, strict=False):
        if centre < rate / 2:
            r = np.exp(-np.pi * width / rate)
            poles = [1, -2 * r * np.cos(2 * np.pi * centre / rate), r * r]
            samples = signal.lfilter([1], poles, samples)
    return np.pad(samples / np.abs(samples).max() / 2, rate // 10)


def sound_file(samples, rate, kind="WAV"):
    soundfile.write(file := io.BytesIO(), samples, rate, format=kind)
    return io.BytesIO(file.getvalue())


def plane(size=(160, 120), at=(80, 60), turn=0.5):
    """Each pixel's place in the object's own frame, as a complex number."""
    y, x = np.indices(size[::-1], np.float32)
    return (x - at[0] + 1j * (y - at[1])) * np.complex64(np.exp(-1j * turn))


def ellipse(length=90, width=36, **placing):
    z = plane(**placing)
    return (z.real / length) ** 2 + (z.imag / width) ** 2 < 0.25


def painted(mask, ink=0, paper=255):
    pixels = np.where(mask[..., None], np.ones(3) * ink, np.ones(3) * paper)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def picture_file(image, kind="PNG", **settings):
    image.save(file := io.BytesIO(), kind, **settings)
    return io.BytesIO(file.getvalue())


def write_shapes(folder, each=4):
    """Thin and round ellipses, whose lengths are 60, 65, …."""
    for name, ratio in (("thin", 0.25), ("round", 0.8)):
        (folder / name).mkdir(parents=True)
        for number in range(each):
            length = 60 + 5 * number
            mask = ellipse(length, length * ratio + number % 2, turn=number)
            painted(mask).save(folder / name / f"{name}{number}.png")
    return folder
