"""`tf.image`. Images are encoded and decoded in memory only."""

from collections.abc import Iterator

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import net, tf
from tfparity.suites.api.dotnet._inputs import constant, numbers, tensor
from tfparity.suites.api.dotnet._mirror import EAGER, GRAPH, RANKED, STATIC, THIN, mirror, on

_IMAGE = numbers(4, 6, 3, low=0, high=1)
_BATCH = numbers(2, 4, 6, 3, low=0, high=1)
_BYTES = numbers(4, 6, 3, low=0, high=255, dtype="uint8")
_V1 = tf.compat.v1.image


def generate(context: Context) -> Iterator[Case]:
    yield from _geometry()
    yield from _resizing()
    yield from _colours()
    yield from _measures()
    yield from _boxes()
    yield from _codecs()


def _geometry() -> Iterator[Case]:
    for entry in (tf.image.flip_left_right, tf.image.flip_up_down, tf.image.transpose):
        yield mirror(entry, on(_IMAGE), on(_BATCH).only(RANKED), on(_BYTES).only(EAGER))
    yield mirror(tf.image.rot90, on(_IMAGE), on(_IMAGE, k=2), on(_BATCH, k=3), modes=STATIC, cause="rot90")
    yield mirror(tf.image.central_crop, on(_IMAGE, 0.5), on(_BATCH, 0.5), on(_IMAGE, 1.0), modes=STATIC)
    crops = [on(_IMAGE, 1, 2, 2, 3), on(_BATCH, 0, 1, 3, 4)]
    yield mirror(
        tf.image.crop_to_bounding_box,
        *(use.through("image-assertions-eager", "eager").through("image-unknown-size", "fed") for use in crops),
        modes=RANKED,
    )
    for entry, python, uses in (
        (tf.image.pad_to_bounding_box, None, [on(_IMAGE, 1, 2, 6, 9), on(_BATCH, 0, 1, 5, 7)]),
        (
            tf.image.resize_image_with_crop_or_pad,
            tf.image.resize_with_crop_or_pad,
            [on(_IMAGE, 2, 8), on(_BATCH, 6, 4)],
        ),
        (tf.image.resize_images_with_pad, tf.image.resize_with_pad, [on(_IMAGE, 6, 6, "bilinear", False)]),
    ):
        checked = [use.through("image-assertions-eager", "eager") for use in uses]
        yield mirror(entry, *checked, python=python, modes=STATIC, cause="image-assertions-list")
    yield mirror(
        tf.image.extract_glimpse,
        on(_BATCH, constant([2, 2]), tensor([[0.0, 0.0], [0.2, -0.2]])),
        on(_BATCH, constant([2, 2]), tensor([[2.0, 2.0], [1.0, 3.0]]), centered=False, normalized=False),
        python=_V1.extract_glimpse,
        modes=THIN,
    )


def _resizing() -> Iterator[Case]:
    size = constant([3, 8])
    methods = ("nearest", "bicubic", "area", "lanczos3")
    sizes = [on(_IMAGE, [3, 8]), on(_BATCH, size), on(_BYTES, [2, 3]), *(on(_BATCH, size, method=m) for m in methods)]
    keeping = on(_BATCH, size, preserve_aspect_ratio=True, antialias=False).through("image-unknown-size", "fed")
    options = [keeping, on(_BATCH, size, antialias=True)]
    yield mirror(tf.image.resize, *sizes, modes=RANKED)
    yield mirror(tf.image.resize_images_v2, *sizes[:2], *options, python=tf.image.resize, modes=RANKED)
    yield mirror(
        tf.image.resize_images,
        *(on(_BATCH, size, method=method, antialias=False) for method in ("bilinear", *methods)),
        *options,
        python=tf.image.resize,
        differs="it has TensorFlow 2's half-pixel centres, under TensorFlow 1's name",
        modes=STATIC,
    )
    corners = [on(_BATCH, size), on(_BATCH, size, align_corners=True), on(_BATCH, size, half_pixel_centers=True)]
    yield mirror(tf.image.resize_bilinear, *corners, python=_V1.resize_bilinear, modes=THIN)
    yield mirror(tf.image.resize_nearest_neighbor, *corners, python=_V1.resize_nearest_neighbor, modes=THIN)
    crops = (_BATCH, tensor([[0.1, 0.2, 0.8, 0.9], [0.0, 0.5, 1.4, 1.0]]), tensor([1, 0]), constant([2, 3]))
    yield mirror(
        tf.image.crop_and_resize,
        on(*crops),
        on(*crops, method="nearest").through("image-eager-attributes", "eager"),
        on(*crops, extrapolation_value=-1.0).through("image-eager-attributes", "eager"),
        modes=THIN,
    )


def _colours() -> Iterator[Case]:
    quarter = constant(0.25)
    tensors = [on(_BATCH, quarter), on(_BYTES, quarter).through("adjust-integer-images")]
    yield mirror(tf.image.adjust_brightness, *tensors, modes=THIN)
    for entry in (tf.image.adjust_contrast, tf.image.adjust_hue, tf.image.adjust_saturation):
        yield mirror(entry, *tensors, on(_IMAGE, 0.25).only(EAGER), modes=THIN)
    yield mirror(tf.image.adjust_gamma, on(_IMAGE, 2), on(_IMAGE, gain=3), modes=STATIC)
    yield mirror(tf.image.rgb_to_grayscale, on(_IMAGE), on(_BATCH), modes=STATIC, cause="rgb_to_grayscale")
    yield mirror(tf.image.grayscale_to_rgb, on(_IMAGE[..., :1]), modes=STATIC, cause="grayscale_to_rgb")
    for entry in (tf.image.rgb_to_yiq, tf.image.yiq_to_rgb, tf.image.rgb_to_yuv, tf.image.yuv_to_rgb):
        yield mirror(entry, on(_IMAGE), on(_BATCH), modes=RANKED)
    yield mirror(tf.image.per_image_standardization, on(_IMAGE), on(_BATCH), modes=RANKED)
    yield mirror(
        tf.image.convert_image_dtype,
        on(_BYTES, "float32"),
        on(_IMAGE, "uint8"),
        on(_IMAGE * 2, "uint8", saturate=True),
        on(_IMAGE, "float64"),
        on(_BYTES, "int32"),
        modes=THIN,
    )


def _measures() -> Iterator[Case]:
    scales = numbers(1, 24, 24, 1, low=0, high=1)
    weights = {"power_factors": [0.4, 0.6]}
    yield mirror(tf.image.ssim_multiscale, on(scales, scales**2, 1.0, **weights), modes=STATIC, cause="ssim")
    first, second = (numbers(1, 12, 12, 1, low=0, high=1, start=start) for start in (1, 5))
    yield mirror(tf.image.psnr, on(first, second, constant(1.0)), modes=STATIC)
    yield mirror(tf.image.ssim, on(first, second, 1.0), modes=STATIC, cause="ssim")
    yield mirror(tf.image.total_variation, on(_IMAGE), on(_BATCH), modes=STATIC)
    yield mirror(tf.image.image_gradients, on(_BATCH), several=True, modes=STATIC, cause="image_gradients")
    yield mirror(tf.image.sobel_edges, on(_BATCH), modes=STATIC, cause="sobel_edges")


def _boxes() -> Iterator[Case]:
    boxes = tensor([[0.0, 0.0, 0.5, 0.5], [0.0, 0.1, 0.5, 0.6], [0.5, 0.5, 1.2, 1.0], [0.0, 0.3, 0.5, 0.8]])
    scores, most = tensor([0.6, 0.9, 0.3, 0.7]), constant(4)
    thresholds = [
        on(boxes, scores, most, **option) for option in ({}, {"iou_threshold": 0.8}, {"score_threshold": 0.5})
    ]
    yield mirror(tf.image.non_max_suppression, *thresholds, modes=THIN)
    ordered = on(*thresholds[0].arguments, sorted_input=True).through("non_max_suppression_padded_v2")
    yield mirror(tf.image.non_max_suppression_padded, thresholds[0], ordered, several=True, modes=GRAPH)
    yield mirror(
        net.image_ops_impl.non_max_suppression_with_scores,
        thresholds[0],
        python=tf.image.non_max_suppression_with_scores,
        name="image_ops_impl.non_max_suppression_with_scores",
        several=True,
        modes=GRAPH,
    )
    overlaps = (numbers(4, 4, low=0, high=1), scores, most)
    yield mirror(
        tf.image.non_max_suppression_with_overlaps,
        on(*overlaps),
        on(*overlaps, overlap_threshold=0.95),
        python=tf.image.non_max_suppression_overlaps,
        modes=THIN,
    )
    classes = (boxes.reshape(1, 4, 1, 4), scores.reshape(1, 4, 1))
    yield mirror(
        tf.image.combined_non_max_suppression,
        on(*classes, 3, 4, 0.5, 0.1),
        on(*classes, 3, 4, 0.5, 0.1, pad_per_class=True).through("image-eager-attributes", "eager"),
        on(*classes, 3, 4, 0.5, 0.1, clip_boxes=False).through("image-eager-attributes", "eager"),
        on(*classes, constant(3), most),
        several=True,
        modes=THIN,
    )
    frame = tensor([[[0.25, 0.2, 0.75, 0.8]]] * 2)
    yield mirror(tf.image.draw_bounding_boxes, on(_BATCH, frame, tensor([[1.0, 0.0, 0.0, 1.0]])), modes=THIN)


def _codecs() -> Iterator[Case]:
    yield mirror(tf.image.adjust_jpeg_quality, on(_BYTES, constant(60)), modes=GRAPH)
    yield mirror(
        tf.image.is_jpeg, on(tensor(b"\xff\xd8\xff\xe0")), on(tensor(b"plain")), python=tf.io.is_jpeg, modes=THIN
    )
    # Encoders differ between builds of the core, so what they write is read back.
    png = tf.image.encode_png(constant(_BYTES))
    yield mirror(tf.image.decode_image, on(png), on(png, channels=1), on(png, dtype="float32"), modes=STATIC)
    grey = tf.image.encode_jpeg(constant([[[128] * 3] * 8] * 8, "uint8"))
    yield mirror(tf.image.decode_jpeg, on(grey), on(grey, channels=1), on(grey, ratio=2), modes=STATIC)
