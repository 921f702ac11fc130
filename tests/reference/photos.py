"""Pictures of printed pages as a phone takes them, made from a seed, with the text that is on them."""

import io
import json
import sys
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONTS = "DejaVuSans DejaVuSerif DejaVuSansMono DejaVuSans-Bold STIXGeneral STIXGeneralBol DejaVuSans-Oblique".split()
WORDS = """the a of and to in for with from at by on every after before between under over near ferry harbour ticket
morning evening platform bridge garden kitchen window market station library museum river yellow quiet narrow heavy
fresh public open closed leaves arrives carries follows requires includes measure journey package weather question
number example quickly usually together please keep your bag door stairs coffee bread cheese apples oxygen jacket
Monday Friday August Lisbon Quebec Zurich Victoria North West Room Gate Total 7 12 48 250 1987 2031 9:30 18:45 3.50""".split()
EM = 48  # The page is drawn with letters of this many pixels.


def sentence(random, font, width):
    """Words that fill a width."""
    line = str(random.choice(WORDS))
    while True:
        longer = line + str(random.choice([" "] * 10 + [", ", ". "])) + str(random.choice(WORDS))
        if font.getlength(longer) > width:
            return line
        line = longer


def typeset(random, layout, font_file):
    """The size of a page, and its lines in reading order, each with its text, font and top left corner."""
    body, large = (ImageFont.truetype(font_file, size) for size in (EM, (4 if layout == "poster" else 1.5) * EM))
    pitch = EM * random.uniform(1.3, 1.7)
    columns, width, rows = {
        "sign": (1, 12 * EM, 3),
        "paragraph": (1, 22 * EM, 6),
        "poster": (1, 36 * EM, 5),
        "columns": (2, 13 * EM, 6),
        "page": (1, 34 * EM, 30),
    }[layout]
    gutter, margin = EM * random.uniform(2, 3.5), 2 * EM
    across = columns * width + (columns - 1) * gutter
    lines, top = [], margin
    if layout != "sign":
        title = sentence(random, large, (1 if layout == "poster" else 0.7) * across)
        lines.append((title, large, (margin + random.choice([0, 0.5]) * (across - large.getlength(title)), top)))
        top += large.size + 1.5 * EM
    for column in range(columns):
        for row in range(rows):
            # Some lines end a paragraph.
            text = sentence(random, body, width * (random.uniform(0.3, 0.7) if random.random() < 0.2 else 1))
            lines.append((text, body, (margin + column * (width + gutter), top + row * pitch)))
    top += rows * pitch
    if layout == "columns":
        lines.append((sentence(random, body, across), body, (margin, top + EM)))
        top += EM + pitch
    return (round(across + 2 * margin), round(top + margin)), lines


def corners_of(size):
    return np.float32([[[0, 0], [1, 0], [1, 1], [0, 1]]]) * np.float32(size)


def placement(random, page_size, size, degrees, tilt):
    """The matrix that turns the page clockwise, moves each corner by up to `tilt` of a side, and fits it in."""
    corners = corners_of(page_size)[0]
    moved = corners + random.uniform(-tilt, tilt, (4, 2)) * min(page_size)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = moved @ [[cos, sin], [-sin, cos]]
    turned -= (turned.min(0) + turned.max(0)) / 2
    extent = np.ptp(turned, axis=0)
    canvas = np.array([size, size * 3 // 4] if extent[0] > extent[1] else [size * 3 // 4, size])
    fitted = turned * (canvas / extent).min() * random.uniform(0.88, 1) + canvas / 2
    return cv2.getPerspectiveTransform(np.float32(corners), np.float32(fitted)), tuple(map(int, canvas))


def smooth_field(random, size, low, high, channels=1):
    coarse = np.float32(random.uniform(low, high, (3, 3, channels)))
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC).reshape(size[1], size[0], channels)


def photo(seed, layout, size, degrees, tilt):
    """A JPEG whose long side is `size`, and the text and the middle of each line."""
    random = np.random.default_rng(seed)
    font_file = Path(matplotlib.get_data_path(), "fonts/ttf", FONTS[seed % len(FONTS)] + ".ttf")
    page_size, lines = typeset(random, layout, font_file)
    page = Image.new("L", page_size, 235)
    draw = ImageDraw.Draw(page)
    for text, font, corner in lines:
        draw.text(corner, text, int(random.integers(15, 50)), font)

    matrix, canvas = placement(random, page_size, size, degrees, tilt)
    # A lens blurs the page before the sensor samples it.
    shrink = np.sqrt(np.prod(page_size) / cv2.contourArea(cv2.perspectiveTransform(corners_of(page_size), matrix)))
    sharp = cv2.GaussianBlur(np.array(page), (0, 0), max(0.4 * shrink, 0.6))
    desk = int(random.integers(60, 170))
    scene = cv2.warpPerspective(sharp, matrix, canvas, flags=cv2.INTER_CUBIC, borderValue=desk)[..., None]
    lit = scene * smooth_field(random, canvas, 0.55, 1.05) * smooth_field(random, canvas, 0.92, 1, 3)
    noisy = lit + 5 * random.standard_normal(scene.shape, np.float32)
    file = io.BytesIO()
    Image.fromarray(np.uint8(noisy.clip(0, 255))).save(file, "JPEG", quality=85)

    middles = np.array([np.reshape(draw.textbbox(corner, text, font), (2, 2)).mean(0) for text, font, corner in lines])
    middles = cv2.perspectiveTransform(middles[None], matrix)[0]
    return {"jpeg": file.getvalue(), "texts": [text for text, _, _ in lines], "middles": middles.tolist()}


def any_photo(seed):
    """A photo whose layout, size, angle and perspective follow from the seed too."""
    random = np.random.default_rng(seed + 10**6)
    layout = "paragraph columns sign paragraph columns sign poster columns page poster".split()[seed % 10]
    sizes = {
        "sign": [200, 256, 320, 1280, 4032],
        "paragraph": [480, 640, 1280, 4032],
        "poster": [800, 1280, 4032],
        "columns": [800, 1280, 2000, 4032],
        "page": [2000, 4032],
    }
    size = int(random.choice(sizes[layout]))
    skewed, anywhere = random.uniform(-6, 6), random.uniform(0, 360, 2)
    degrees = random.choice([skewed, *anywhere, 90 * random.integers(1, 4) + random.uniform(-5, 5)])
    return photo(seed, layout, size, degrees, random.choice([0, 0.06, 0.12]))


if __name__ == "__main__":
    made = any_photo(int(sys.argv[1]))
    print(json.dumps({**made, "jpeg": made["jpeg"].hex()}))
