"""Folders of pictures or recordings as datasets, with a subfolder for each class."""

from functools import partial
from pathlib import Path

from workbench.api import CannotFit, Contents, Files, LessonPack, Reader, ReaderOption, hookimpl

LESSONS = Path(__file__).absolute().parent / "lessons"
# Some kinds are listed only so that their files are named as unreadable, and not passed over.
_PICTURES = "png jpg jpeg jfif bmp gif tif tiff webp avif pgm ppm pbm heic heif"
_RECORDINGS = "wav flac ogg opus mp3 aif aiff au caf m4a aac wma"
_NAMES = ReaderOption(
    "names",
    "Parts of file names",
    "Name the parts, as in word_speaker_take, with * to skip one. "
    "Otherwise those that repeat become columns.",
)
_MEASURE = ReaderOption(
    "measure",
    "Measure",
    "The object on a plain background, or the lightness of each cell of a grid.",
    default="object",
    choices={"object": "The object's size, colour and shape", "pixels": "A grid of pixels"},
)
_GRID = ReaderOption(
    "grid",
    "Grid",
    "The cells along each side.",
    default="16",
    choices={side: f"{side} × {side}" for side in ("8", "16", "32")},
    only_if={"measure": "pixels"},
)
_LISTEN = ReaderOption(
    "measure",
    "Measure",
    "What describes a voice, or the raw samples of 20 ms from the middle.",
    default="voice",
    choices={"voice": "Duration, pitch, formants and cepstra", "waveform": "The raw waveform"},
)


# Each of these imports what it needs, so that listing the plugins loads no codecs.
def _read_pictures(files: Files) -> Contents:
    from workbench_media.folders import read_files
    from workbench_media.pictures.finding import NO_OBJECT
    from workbench_media.pictures.measuring import UNITS, measure_object, measure_pixels

    if files.options["measure"] == "pixels":
        return read_files(files, partial(measure_pixels, side=int(files.options["grid"])), {})
    try:
        return read_files(files, measure_object, UNITS)
    except CannotFit as refusal:
        if NO_OBJECT not in str(refusal) or not files.path.is_dir():
            raise
        hint = "For whole pictures, measure a grid of pixels (--option measure=pixels)."
        raise CannotFit(f"{refusal} {hint}") from None


def _read_recordings(files: Files) -> Contents:
    from workbench_media.folders import read_files
    from workbench_media.sound.measuring import UNITS, measure_sound, measure_waveform

    if files.options["measure"] == "waveform":
        return read_files(files, measure_waveform, {})
    return read_files(files, measure_sound, UNITS)


def _fish(folder: Path, size: int = 4, seed: int = 0) -> Path:
    from workbench_media.simulated import fish, write

    return write(fish.photographs(size, seed), folder)


def _vowels(folder: Path, size: int = 3, seed: int = 0) -> Path:
    from workbench_media.simulated import vowels, write

    return write(vowels.recordings(size, seed), folder)


@hookimpl
def workbench_readers() -> list[Reader]:
    return [
        Reader(
            id="pictures",
            name="Pictures",
            help="Finds the object in each picture, and measures its size, colour and shape.",
            suffixes=_PICTURES.split(),
            read=_read_pictures,
            folders=True,
            options=[_MEASURE, _GRID, _NAMES],
            example=_fish,
            simulate=_fish,
        ),
        Reader(
            id="recordings",
            name="Recordings",
            help="Measures each recording's duration, pitch, formants and cepstra.",
            suffixes=_RECORDINGS.split(),
            read=_read_recordings,
            folders=True,
            options=[_LISTEN, _NAMES],
            example=_vowels,
            simulate=_vowels,
        ),
    ]


@hookimpl
def workbench_lessons() -> list[LessonPack]:
    return [LessonPack(id="media", name="Pictures and sound", folder=LESSONS)]
