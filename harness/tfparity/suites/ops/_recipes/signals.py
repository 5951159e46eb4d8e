"""Fourier transforms and audio."""

from tfparity.suites.ops._recipe import bad, call, each, of, positive, recipe, x

_SOUND = x(32, 2, low=-1, high=1)

RECIPES = [
    recipe("FFT IFFT FFT2D IFFT2D FFT3D IFFT3D", call(x(2, 3, 4)), call(x(2, 2, 2, 3))),
    recipe("RFFT IRFFT", call(x(2, 6), [6]), each(fft_length=[[4], [5]])),
    recipe("RFFT2D IRFFT2D", call(x(2, 4, 4), [4, 4])),
    recipe("RFFT3D IRFFT3D", call(x(2, 4, 4), [2, 4, 4])),
    recipe("AudioSpectrogram", call(_SOUND, window_size=8, stride=4), bad(window_size=1)),
    recipe(
        "Mfcc",
        call(positive(1, 2, 129), 16000),
        each(
            upper_frequency_limit=[6000.0],
            lower_frequency_limit=[100.0],
            filterbank_channel_count=[20],
            dct_coefficient_count=[5],
        ),
    ),
    recipe("EncodeWav", call(_SOUND, 8000)),
    recipe(
        "DecodeWav", call(of("EncodeWav", _SOUND, 8000)), each(desired_channels=[1], desired_samples=[5]), bad(b"noise")
    ),
]
