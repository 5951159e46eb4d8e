"""Images: resizing, colours, boxes and file formats held in memory."""

import struct

from tfparity.suites.ops._recipe import LEFT_OUT, OUT, Typed, also, bad, call, each, empty, fraction, of, recipe, x

_IMAGE, _COLOURS = x(2, 3, 4, 2), fraction(1, 3, 4, 3)
_BOXES = [[0.0, 0.0, 0.5, 0.5], [0.05, 0.05, 0.55, 0.55], [0.4, 0.5, 1.0, 1.2], [0.6, 0.1, 0.9, 0.4]]
_SCORES = [0.9, 0.75, 0.6, 0.2]
_OWNERS = [0, 1, 1, 0]
_METHODS = each(kernel_type=["triangle", "gaussian"])
_PIXELS = Typed(
    [[[(37 * (row + 3 * column + 7 * c)) % 256 for c in range(3)] for column in range(16)] for row in range(16)],
    "uint8",
)
_JPEG, _PNG = of("EncodeJpeg", _PIXELS), of("EncodePng", _PIXELS)
_JPEG_OPTIONS = each(channels=[1], ratio=[2], dct_method=["INTEGER_ACCURATE"], acceptable_fraction=[0.5])
_CUT_SHORT = of("Substr", _JPEG, 0, of("Sub", of("StringLength", _JPEG), 20))
# Two pixels in one row, in each format.
_BMP = struct.pack("<2sI4xIIiiHH24x", b"BM", 62, 54, 40, 2, 1, 1, 24) + bytes([1, 2, 3, 200, 100, 50, 0, 0])
_GIF = (
    b"GIF89a"
    + struct.pack("<HHBxx6BcxxxxHHx", 2, 1, 0x80, 9, 8, 7, 200, 100, 50, b",", 2, 1)
    + b"\x02\x02\x44\x0a\x00;"
)
_DISTORTED = [
    also(max_attempts=1, aspect_ratio_range=[5.0, 6.0]),
    bad(max_attempts=0),
    *each(
        aspect_ratio_range=[[0.5, 0.6]],
        area_range=[[0.7, 0.9]],
        bounding_boxes=[empty("float32", 1, 0, 4)],
    ),
]

RECIPES = [
    recipe(
        "ResizeBilinear ResizeBicubic ResizeNearestNeighbor ResizeArea",
        call(_IMAGE, [5, 3]),
        each(size=[[3, 4], [1, 1]]),
        bad(size=[0, 2]),
    ),
    recipe("ResizeBilinearGrad ResizeBicubicGrad", call(x(2, 5, 3, 2), _IMAGE)),
    recipe("ResizeNearestNeighborGrad", call(x(2, 5, 3, 2), [3, 4])),
    recipe("ScaleAndTranslate", call(_IMAGE, [4, 2], [1.5, 0.5], [0.25, 0.0]), _METHODS),
    recipe("ScaleAndTranslateGrad", call(x(2, 4, 2, 2), _IMAGE, [1.5, 0.5], [0.25, 0.0]), _METHODS),
    recipe(
        "ImageProjectiveTransformV2 ImageProjectiveTransformV3",
        call(_IMAGE, [[0.9, 0.2, -0.7, 0.1, 1.1, 0.3, 0.0, 0.0]], [3, 4], 7.0, interpolation="BILINEAR"),
        each(interpolation=["NEAREST"], fill_mode=["REFLECT", "WRAP"]),
    ),
    recipe(
        "CropAndResize",
        call(_IMAGE, _BOXES, _OWNERS, [2, 3]),
        each(extrapolation_value=[0.1]),
        bad(box_ind=[0, 1, 2, 0]),
        undefined_if_invalid=("dotnet",),
    ),
    recipe("CropAndResizeGradBoxes", call(x(4, 2, 3, 2), _IMAGE, _BOXES, _OWNERS), also(method="bilinear")),
    recipe("CropAndResizeGradImage", call(x(4, 2, 3, 2), _BOXES, _OWNERS, [2, 3, 4, 2])),
    # A glimpse that leaves the image would be filled with unseeded noise.
    recipe(
        "ExtractGlimpse ExtractGlimpseV2",
        call(x(1, 6, 6, 1), [2, 2], [[0.4, 0.4]], uniform_noise=False, noise="zero"),
        each(offsets=[[[1.0, 1.0]]]),
        keep=["uniform_noise"],
    ),
    recipe(
        "ExtractGlimpse ExtractGlimpseV2",
        call(x(1, 6, 6, 1), [2, 2], [[0.0, 0.0]]),
        keep=["uniform_noise", "centered", "normalized"],
    ),
    recipe("RGBToHSV HSVToRGB", call(fraction(4, 3)), call(fraction(3)), bad(x(2, 2))),
    recipe("AdjustContrastv2 AdjustHue AdjustSaturation", call(_COLOURS, 0.3)),
    recipe("DrawBoundingBoxes DrawBoundingBoxesV2", call(fraction(1, 6, 6, 3), [_BOXES[:3]], [[1.0, 0.5, 0.0, 1.0]])),
    recipe("NonMaxSuppression", call(_BOXES, _SCORES, 4), each(iou_threshold=[0.9])),
    recipe(
        "NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5",
        call(_BOXES, _SCORES, 4, 0.5, 0.3, 0.0),
        each(soft_nms_sigma=[0.5], max_output_size=[1]),
        bad(scores=[0.5]),
    ),
    recipe("NonMaxSuppressionWithOverlaps", call(fraction(4, 4), _SCORES, 3, 0.6, 0.3)),
    recipe("CombinedNonMaxSuppression", call([[[box] for box in _BOXES]], fraction(1, 4, 2), 2, 6, 0.5, 0.1)),
    recipe(
        "SampleDistortedBoundingBox SampleDistortedBoundingBoxV2",
        call([40, 60, 3], [_BOXES[:2]], 0.1, seed=1, seed2=2),
        each(min_object_covered=[0.9], seed=[LEFT_OUT], seed2=[LEFT_OUT]),
        _DISTORTED,
        eager=False,
    ),
    recipe("StatelessSampleDistortedBoundingBox", call([40, 60, 3], [_BOXES[:2]], 0.1, [1, 2]), _DISTORTED),
    recipe(
        "EncodeJpeg",
        call(_PIXELS),
        each(quality=[40], x_density=[72], y_density=[96], xmp_metadata=["note"]),
        bad(format="grayscale"),
        keep=["format"],
    ),
    recipe("EncodeJpeg", call(Typed([[[1], [200]]], "uint8"), format="grayscale"), keep=["format", "density_unit"]),
    recipe("EncodeJpegVariableQuality", call(_PIXELS, 60)),
    recipe("EncodePng", call(x(3, 4, 3)), each(compression=[0])),
    recipe("DecodeJpeg", call(_JPEG), _JPEG_OPTIONS, bad(b"not an image")),
    recipe("DecodeAndCropJpeg", call(_JPEG, [1, 2, 4, 5]), _JPEG_OPTIONS),
    recipe(
        "DecodeJpeg DecodeAndCropJpeg",
        call(_CUT_SHORT, [0, 0, 16, 16], try_recover_truncated=True),
        also(try_recover_truncated=LEFT_OUT, acceptable_fraction=0.0),
        reads=[of("Shape", OUT)],
        keep=["fancy_upscaling"],
    ),
    recipe("ExtractJpegShape", call(_JPEG), bad(b"not an image")),
    recipe("DecodePng", call(_PNG), each(channels=[1, 4]), bad(b"not an image")),
    recipe("DecodeBmp", call(_BMP), each(channels=[3, 4])),
    recipe("DecodeGif", call(_GIF)),
    recipe("DecodeImage", call(_GIF), call(_PNG), call(_JPEG), call(_BMP), also(contents=_PNG, channels=1)),
]
