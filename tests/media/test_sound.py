import io
import struct

import numpy as np
import pytest
from scipy import signal

from tests.media.kit import RATES, VOICES, sound_file, vowel
from workbench_media.measured import Unusable
from workbench_media.sound.measuring import measure_sound


def measure(samples, rate, kind="WAV"):
    return measure_sound(sound_file(samples, rate, kind)).values


def cepstra(values):
    return np.array([value for name, value in values.items() if name.startswith("c")])


@pytest.mark.parametrize("voice", VOICES)
def test_pitch_and_formants_are_within_8_per_cent(voice):
    rates = np.roll(RATES, 2 * list(VOICES).index(voice)).tolist()
    for (pitch, *formants), rate in zip(VOICES[voice], rates, strict=True):
        found = measure(vowel(pitch, formants, rate), rate)
        got = found["F0"], found["F1"], found["F2"]
        assert got == pytest.approx((pitch, *formants[:2]), rel=0.08)
        assert found["duration"] == pytest.approx(0.25, abs=0.015)


def test_rate_loudness_channels_and_format_leave_the_cepstra_alone():
    said = vowel(130, (530, 1840, 2480), 48000)
    plain = cepstra(measure(signal.resample_poly(said, 1, 6), 8000))
    opposed = np.column_stack([0 * said, said, -said]) / 4
    other = cepstra(measure(vowel(130, (730, 1090, 2440), 8000), 8000))
    change = np.linalg.norm(cepstra(measure(opposed, 48000, "FLAC")) - plain)
    assert change < np.linalg.norm(other - plain) / 20


def test_hiss_and_a_click_are_trimmed_as_silence():
    samples = np.pad(vowel(130, (530, 1840, 2480), 8000), 4000)
    samples += np.random.default_rng(0).normal(0, 0.01, len(samples))
    samples[500] = 0.9
    assert measure(samples, 8000)["duration"] == pytest.approx(0.25, abs=0.02)


def test_noise_has_no_pitch_and_a_whistle_no_formants():
    noise = measure(np.random.default_rng(0).normal(0, 0.1, 3000), 8000)
    whistle = measure(np.sin(2 * np.pi * 880 * np.arange(3000) / 8000) / 2, 8000)
    assert np.isnan([noise["F0"], noise["F1"], whistle["F1"]]).all()
    assert whistle["F0"] == pytest.approx(880, rel=0.01)
    assert np.isfinite(cepstra(measure(np.array([0, 0.5, -0.5]), 44100))).all()


def test_silence_damage_and_hours_are_refused():
    hours = bytearray(sound_file(np.zeros(100), 8000, "FLAC").getvalue())
    struct.pack_into(">I", hours, 22, 3 * 3600 * 8000)  # the header's count of samples
    for file, reason in (
        (sound_file(np.zeros(800), 8000), "silent"),
        (io.BytesIO(b"RIFF" + bytes(60)), "damaged"),
        (io.BytesIO(hours), "limit of 5 minutes"),
    ):
        with pytest.raises(Unusable, match=reason):
            measure_sound(file)
