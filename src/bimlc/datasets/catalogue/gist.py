"""The GIST descriptor of a scene (Oliva & Torralba 2001): 4 scales × 8 orientations × 16 blocks."""

import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from PIL import Image
from scipy import fft
from tqdm import tqdm

FEATURE_NAMES = tuple(f"gist{j}" for j in range(512))

_SIZE = 128
_PADDING = 5
_BLOCKS = 4
_THREADS = 4


def gist_of_all(images: list[bytes]) -> np.ndarray:
    """One row for the content of each image file."""
    with ThreadPoolExecutor(_THREADS) as pool:
        rows = pool.map(lambda content: gist(Image.open(io.BytesIO(content))), images)
        return np.array(list(tqdm(rows, "GIST", len(images), unit=" images", disable=None)))


def gist(image: Image.Image) -> np.ndarray:
    """512 values: the mean response of each Gabor filter in each block, column by column."""
    grey = image.convert("RGB").convert("F").resize((_SIZE, _SIZE), Image.Resampling.BICUBIC)
    whitened = _prefilter(np.clip(np.asarray(grey, dtype=np.float64), 0, 255))
    responses = np.abs(fft.ifft2(fft.fft2(whitened).astype(np.complex64) * _gabor_filters()))
    side = _SIZE // _BLOCKS
    blocks = responses.reshape(-1, _BLOCKS, side, _BLOCKS, side).mean(axis=2).mean(axis=3)
    return blocks.transpose(0, 2, 1).ravel().astype(np.float64)


def _prefilter(grey: np.ndarray) -> np.ndarray:
    """Remove the illumination, and even out the local contrast."""
    padded = np.pad(np.log1p(grey), _PADDING, mode="symmetric")
    low_pass = np.exp(-(np.hypot(*_frequencies(len(padded))) ** 2) * np.log(2) / 16)

    def blur(values: np.ndarray) -> np.ndarray:
        return fft.ifft2(fft.fft2(values) * low_pass).real

    detail = padded - blur(padded)
    evened = detail / (0.2 + np.sqrt(np.abs(blur(detail**2))))
    return evened[_PADDING:-_PADDING, _PADDING:-_PADDING]


@cache
def _gabor_filters() -> np.ndarray:
    rows, columns = _frequencies(_SIZE)
    radius, angle = np.hypot(rows, columns), np.arctan2(rows, columns)
    filters = []
    for scale in range(4):
        radial = (radius / (_SIZE * 0.3 / 1.85**scale) - 1) ** 2
        for orientation in range(8):
            turn = (angle + orientation * np.pi / 8 + np.pi) % (2 * np.pi) - np.pi
            filters.append(np.exp(-3.5 * radial - 2 * np.pi * turn**2))
    # Rounding drops the subnormal numbers, which would slow the FFT.
    return np.round(filters, 12).astype(np.float32)


def _frequencies(size: int) -> tuple[np.ndarray, ...]:
    """The row and the column frequency of each FFT cell, in cycles per image."""
    cycles = fft.fftfreq(size, 1 / size)
    return tuple(np.meshgrid(cycles, cycles, indexing="ij"))
