"""Folders of pictures or recordings as datasets, with a subfolder for each class."""

from functools import partial
from pathlib import Path

from workbench.api import CannotFit, Contents, Files, Reader, ReaderOption, hookimpl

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
    from workbench_media.sound.measuring import UNITS, measure_sound

    return read_files(files, measure_sound, UNITS)


def _some_fish(folder: Path) -> Path:
    from workbench_media.simulated import fish, write

    return write(fish.photographs(4), folder)


def _some_vowels(folder: Path) -> Path:
    from workbench_media.simulated import vowels, write

    return write(vowels.recordings(1), folder)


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
            example=_some_fish,
        ),
        Reader(
            id="recordings",
            name="Recordings",
            help="Measures each recording's duration, pitch, formants and cepstra.",
            suffixes=_RECORDINGS.split(),
            read=_read_recordings,
            folders=True,
            options=[_NAMES],
            example=_some_vowels,
        ),
    ]
