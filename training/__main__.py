"""python -m training detector|embedder: draws a stock of heads, learns from it, and writes the network to a file."""

import argparse
from functools import partial
from pathlib import Path
from statistics import fmean

import cv2
import torch
from threadpoolctl import threadpool_limits
from torch import nn

from training import lessons, networks, stock
from training.chance import Chance
from training.learning import learning
from training.saving import blend, load, save

_SIZES = {"detector": (18_000, 22_000), "embedder": (12_000, 10_000)}  # of the stock, and steps
_REPORT_STEPS = 1000
_LATER_SHARE = 0.75  # of a later lesson that is kept: with all of it, the detector takes more clutter for faces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=_SIZES)
    parser.add_argument("output", type=Path, help="an .onnx file, rewritten as the learning goes on")
    parser.add_argument("--share", type=float, default=1, help="of the usual stock and steps")
    parser.add_argument("--start", type=Path, help="another .onnx file, to go on learning from")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    count, steps = (round(options.share * size) for size in _SIZES[options.network])
    cv2.setNumThreads(1)
    threadpool_limits(1, "blas")
    torch.manual_seed(0)
    if options.network == "detector":
        loss = partial(lessons.detection_loss, props=stock.props(count, options.threads))
        network: nn.Module = networks.Detector()
    else:
        families, backdrops = stock.families(count, options.threads), stock.backdrops(count // 8 + 1, options.threads)
        loss = partial(lessons.identity_loss, families=families, backdrops=backdrops)
        network = networks.Embedder()
    torch.set_num_threads(options.threads)
    if options.start:
        load(network, options.start, partial(loss, network, now=Chance(0)))
    losses = []
    for step, error in enumerate(learning(network, loss, steps, is_fresh=not options.start), 1):
        losses.append(error)
        if step % _REPORT_STEPS == 0 or step == steps:
            print(f"step {step} of {steps}: loss {fmean(losses[-_REPORT_STEPS:]):.3f}", flush=True)
            save(network, options.output)
    if options.start:
        blend(options.output, options.start, _LATER_SHARE)


if __name__ == "__main__":
    main()
