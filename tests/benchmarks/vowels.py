"""How often pitch and formants are within 8%: `python -m tests.benchmarks.vowels`."""

import numpy as np

from tests.media.kit import RATES, VOICES, sound_file, vowel
from workbench_media.sound.measuring import measure_sound


def main() -> None:
    random = np.random.default_rng(0)
    for source in ("pulses", "sawtooth", "glottis"):
        for voice, vowels in VOICES.items():
            errors = []
            for pitch, *formants in vowels:
                for rate in RATES:
                    own = pitch * random.uniform(0.85, 1.15)
                    widths = np.array([60, 90, 120, 150]) * random.uniform(0.8, 1.6)
                    upper = [formants[2] + 1000] * random.integers(2)
                    samples = vowel(own, formants + upper, rate, source, widths)
                    samples += random.normal(0, random.choice([0, 0.001, 0.005]), len(samples))
                    found = measure_sound(sound_file(samples, rate)).values
                    got = np.array([found["F0"], found["F1"], found["F2"]])
                    errors.append(np.abs(got / [own, *formants[:2]] - 1))
            within = (np.array(errors) < 0.08).sum(axis=0)
            print(f"{source:9}{voice:6} F0, F1, F2 within 8%: {within} of {len(errors)}")


if __name__ == "__main__":
    main()
