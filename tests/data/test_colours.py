from itertools import combinations, product

import numpy as np
import pytest
from PIL import Image, ImageCms

from workbench.data.colours import readable
from workbench.data.styles import COLOURS, MODEL_COLOURS, model_colour, model_line, nth_style

CANVASES = "#ffffff", "#15181c"
TO_LAB = ImageCms.buildTransform(*map(ImageCms.createProfile, ("sRGB", "LAB")), "RGB", "LAB")


def lab(colour):
    """Little CMS's conversion, which is not ours."""
    lightness, a, b = TO_LAB.apply(Image.new("RGB", (1, 1), colour)).getpixel((0, 0))
    return np.array([lightness / 2.55, a - 128, b - 128])


def distance(first, second, canvas):
    """CIE76, in which about 2 is just noticeable."""
    return np.linalg.norm(lab(readable(first, canvas)) - lab(readable(second, canvas)))


def contrast(*colours):
    """WCAG's ratio."""
    rgb = np.array([list(bytes.fromhex(each[1:])) for each in colours]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    luminance = linear @ (0.2126, 0.7152, 0.0722) + 0.05
    return luminance.max() / luminance.min()


@pytest.mark.parametrize("canvas", CANVASES)
def test_26_classes_differ_in_colour_and_more_so_if_they_share_a_marker(canvas):
    for first, second in combinations(map(nth_style, range(26)), 2):
        least = 30 if first.marker == second.marker else 20
        assert distance(first.colour, second.colour, canvas) > least, (first, second)


@pytest.mark.parametrize("canvas", CANVASES)
def test_models_look_like_no_early_class_nor_like_each_other(canvas):
    assert not set(MODEL_COLOURS) & set(COLOURS)
    for pair in (*product(MODEL_COLOURS, COLOURS[:4]), *combinations(MODEL_COLOURS, 2)):
        assert distance(*pair, canvas) > 25, pair
    assert len({(model_colour(n), model_line(n)) for n in range(14)}) == 14


def test_any_colour_reads_on_both_canvases_and_keeps_its_hue():
    light, dark = CANVASES
    for colour in (*COLOURS, *MODEL_COLOURS, "#000000", "#0000ff", "#ffff00", "#FFFFFF"):
        assert contrast(readable(colour, dark), dark) >= 4.5, colour
        assert contrast(readable(colour, light), light) >= 1.7, colour
    assert [readable(each, light) for each in COLOURS] == list(COLOURS)
    assert lab(readable("#0072b2", dark))[1:] == pytest.approx(lab("#0072b2")[1:], abs=4)
