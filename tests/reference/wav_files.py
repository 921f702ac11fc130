"""WAV files by libsndfile and by Python's own module. Samples are [channels, frames]."""

import io
import wave

import numpy as np
import soundfile


def write(samples, rate, options):
    file = io.BytesIO()
    options = {"format": "WAV", **options}
    tags = options.pop("tags", {})
    with soundfile.SoundFile(file, "w", rate, len(samples), **options) as sound:
        sound.write(samples.T)
        # Set after the samples, they become a chunk after them.
        for key, text in tags.items():
            setattr(sound, key, text)
    return file.getvalue()


def read(file, options=None):
    samples, rate = soundfile.read(io.BytesIO(file), always_2d=True, **{"dtype": "float32", **(options or {})})
    return {"samples": samples.T, "sampleRate": rate, "subtype": soundfile.info(io.BytesIO(file)).subtype}


def write_integers(samples, rate, width):
    """Rounded to nearest and clipped, in a file of the standard library's."""
    full = 2 ** (8 * width - 1)
    levels = np.clip(np.rint(np.nan_to_num(samples.T.astype(np.float64), posinf=2, neginf=-2) * full), -full, full - 1)
    words = (levels + (128 if width == 1 else 0)).astype("<i4", order="C")
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((len(samples), width, rate, 0, "NONE", ""))
        sound.writeframes(words.reshape(-1, 1).view(np.uint8)[:, :width].tobytes())
    return file.getvalue()
