"""Hugging Face's logits processors, in the order in which `generate` applies them."""

import numpy as np
import torch
import transformers


def filtered(logits, options):
    scores = torch.from_numpy(logits)
    previous = torch.from_numpy(options["previous"]).long() if "previous" in options else None
    for key, processor, kind in [
        ("repetitionPenalty", transformers.RepetitionPenaltyLogitsProcessor, float),
        ("temperature", transformers.TemperatureLogitsWarper, float),
        ("topK", transformers.TopKLogitsWarper, int),
        ("topP", transformers.TopPLogitsWarper, float),
        ("minP", transformers.MinPLogitsWarper, float),
    ]:
        # `generate` leaves out a top-p of 1, which would drop the tokens whose probability underflows.
        if key in options and (key, options[key]) != ("topP", 1):
            scores = processor(kind(options[key]))(previous, scores)
    return scores.numpy()


def drawn(logits, options, seed):
    """The token at which the running probability passes the seed's first uniform value."""
    sums = torch.from_numpy(filtered(logits, options)[0]).double().softmax(0).cumsum(0)
    return np.searchsorted(sums.numpy(), np.random.Generator(np.random.Philox(key=seed)).random(), "right")
