"""The image processors of transformers, with their Pillow backend."""

import json
import re
import tempfile
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image

transformers.logging.set_verbosity_error()


def load(config):
    """As a model's folder is loaded."""
    settings = config.get("image_processor", config)
    named = settings.get("image_processor_type") or settings["feature_extractor_type"]
    family = re.sub("(ImageProcessor(Fast)?|FeatureExtractor)$", "", named)
    with tempfile.TemporaryDirectory() as folder:
        name = "processor_config.json" if "image_processor" in config else "preprocessor_config.json"
        Path(folder, name).write_text(json.dumps(config))
        return getattr(transformers, f"{family}ImageProcessorPil").from_pretrained(folder)


def saved(family):
    """The file that a processor with its defaults saves."""
    return json.loads(getattr(transformers, f"{family}ImageProcessorPil")().to_json_string())


def pixel_values(config, images):
    processor = load(config)
    return [np.float32(processor(Image.fromarray(rgb))["pixel_values"][0])[None] for rgb in images]


def each_or_none(cases):
    """The pixel values for each config and image, unless transformers refuses them."""

    def attempt(config, rgb):
        try:
            return pixel_values(config, [rgb])[0]
        # One of their messages for a size of the wrong kind fails with an AttributeError.
        except (ValueError, AttributeError):
            return None

    return [attempt(*case) for case in cases]


def shapes(config, sizes):
    """The height and width that each size is resized to, without padding. It is None where that is nothing."""
    processor = load({**config, "do_pad": False, "do_normalize": False, "do_rescale": False, "resample": 0})

    def shape_of(size):
        try:
            return processor(Image.new("RGB", size[::-1]))["pixel_values"][0].shape[1:]
        except ValueError as error:
            assert "must be > 0" in str(error) or "Size must contain" in str(error), error
            return None

    return [shape_of(size) for size in sizes]


def qwen_patches(rgb, settings):
    result = transformers.Qwen2VLImageProcessorPil(**settings)(Image.fromarray(rgb))
    return result["pixel_values"], result["image_grid_thw"]


def sam_prompt_and_mask(rgb, points, logits):
    """The points as the model takes them, and the logits that it answers with at the picture's size."""
    processor = transformers.SamProcessor(transformers.SamImageProcessorPil())
    given = processor(Image.fromarray(rgb), input_points=[[points]], return_tensors="pt")
    sizes = given["original_sizes"], given["reshaped_input_sizes"]
    masks = processor.post_process_masks(torch.from_numpy(logits), *sizes, binarize=False)
    return given["pixel_values"].numpy(), given["input_points"].numpy(), masks[0][0].numpy()


def depth_map(depth, width, height):
    outputs = transformers.modeling_outputs.DepthEstimatorOutput(predicted_depth=torch.from_numpy(depth))
    found = transformers.DPTImageProcessorPil().post_process_depth_estimation(outputs, [(height, width)])
    return found[0]["predicted_depth"].numpy()
