"""Spectrograms and resampling by PyTorch, torchaudio, librosa and transformers, with tensorlane's option names.

They work in float64 where they can. Each library is imported by its first use, since together they take seconds.
"""

import re
import warnings
from contextlib import contextmanager

import numpy as np

warnings.simplefilter("ignore")

TORCH_PAD_MODES = {"edge": "replicate", "wrap": "circular"}


def snake_case(name):
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)


def keywords(options, **names):
    return {names.get(key, snake_case(key)): value for key, value in options.items()}


def doubles(values):
    import torch

    return torch.from_numpy(np.asarray(values, np.float64))


def window(name, n, options):
    import torch

    return getattr(torch, snake_case(name))(n, **{**options, "dtype": torch.float64}).numpy()


def torch_frames(options):
    given = keywords(options, fftSize="n_fft", hop="hop_length")
    length = given.get("win_length", given["n_fft"])
    given["window"] = doubles(given["window"] if "window" in given else window("hannWindow", length, {}))
    return given


def stft(wave, options):
    import torch

    given = torch_frames(options)
    mode = given.pop("pad_mode", "reflect")
    rows = wave.reshape(-1, wave.shape[-1])
    # PyTorch lacks this mode.
    if mode == "symmetric" and given.get("center", True):
        rows = np.pad(rows, [(0, 0), (given["n_fft"] // 2,) * 2], mode)
        given["center"] = False
    spectrum = torch.stft(doubles(rows), **given, pad_mode=TORCH_PAD_MODES.get(mode, mode), return_complex=True)
    return torch.view_as_real(spectrum).numpy().reshape(*wave.shape[:-1], *spectrum.shape[1:], 2)


def istft(spectrum, options):
    """None if PyTorch finds that the window and hop cannot be inverted."""
    import torch

    rows = torch.view_as_complex(doubles(spectrum.reshape(-1, *spectrum.shape[-3:])))
    try:
        waves = torch.istft(rows, **torch_frames(options)).numpy()
    except RuntimeError as error:
        if "window overlap add min" in str(error):
            return None
        raise
    return waves.reshape(*spectrum.shape[:-3], waves.shape[-1])


def librosa_mel(options):
    names = dict(sampleRate="sr", fftSize="n_fft", hop="hop_length", mels="n_mels", minHz="fmin", maxHz="fmax")
    given = keywords(options, **names)
    given["htk"] = given.pop("scale", "slaney") == "htk"
    if given.get("norm") == "none":
        given["norm"] = None
    if "window" in given:
        given["window"] = np.asarray(given["window"], np.float64)
    return {**given, "dtype": np.float64}


def mel_filters(options):
    import librosa

    return librosa.filters.mel(**librosa_mel(options))


def mel_spectrogram(wave, options):
    import librosa

    return librosa.feature.melspectrogram(y=wave.astype(np.float64), **librosa_mel(options))


def power_to_db(power, options):
    import librosa

    given = keywords(options)
    if given.get("ref") == "max":
        given["ref"] = np.max
    if isinstance(given.get("axes"), list):
        given["axes"] = tuple(given["axes"])
    return np.asarray(librosa.power_to_db(power.astype(np.float64), **given))


def whisper_features(wave, options):
    """By the extractor's own call, which works in float32."""
    from transformers.models.whisper.feature_extraction_whisper import WhisperFeatureExtractor

    extractor = WhisperFeatureExtractor(**keywords(options, mels="feature_size"))
    rows = list(wave.reshape(int(np.prod(wave.shape[:-1])), -1) if wave.size else [wave])
    features = extractor(rows, sampling_rate=16000, return_tensors="np").input_features
    return features.reshape(*wave.shape[:-1], *features.shape[1:])


@contextmanager
def all_in(dtype):
    """torchaudio makes parts of its filters in PyTorch's default dtype, whatever the wave's."""
    import torch

    torch.set_default_dtype(getattr(torch, dtype))
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def kaldi_fbank(wave, options, dtype="float64"):
    import torch
    from torchaudio.compliance import kaldi

    given = keywords(options, sampleRate="sample_frequency", mels="num_mel_bins")
    torch.manual_seed(0)
    with all_in(dtype):
        return kaldi.fbank(torch.from_numpy(np.atleast_2d(wave).astype(dtype)), **given).numpy()


def resample(wave, options, dtype="float64"):
    import torch
    import torchaudio

    given = keywords(options, to="new_freq", **{"from": "orig_freq"})
    if "resampling_method" in given:
        given["resampling_method"] = snake_case(given["resampling_method"])
    with all_in(dtype):
        return torchaudio.functional.resample(torch.from_numpy(wave.astype(dtype)), **given).numpy()


def resample_by_formula(wave, source, target):
    """torchaudio's default filter, a result at a time, for rates whose table it has no room for."""
    cutoff = 0.99 * min(source, target) / source
    reach = int(6 / cutoff) + 2
    whole, rest = np.divmod(np.arange(-(-len(wave) * target // source)) * source, target)
    offsets = np.arange(-reach, reach + 1)
    t = np.clip((offsets - rest[:, None] / target) * cutoff, -6, 6)
    samples = np.pad(wave.astype(np.float64), reach)[whole[:, None] + offsets + reach]
    return (samples * np.sinc(t) * np.cos(t * np.pi / 12) ** 2).sum(1) * cutoff
