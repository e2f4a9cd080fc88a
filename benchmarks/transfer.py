"""Whether a stereo network learns more from our samples than from randomly layered textures.

python benchmarks/transfer.py PAIRS [--count 2000] [--seconds 180] [--workers 8]

PAIRS holds folders with im0.png and im1.png, and folders of the same names with disp0GT.pfm and
mask0nocc.png, as ETH3D's two-view set does. It needs PyTorch and OpenCV. The two networks start
from the same weights, and take their steps in turn, so they get the same number. Each has
`--seconds`, so the training lasts twice that.
"""

import argparse
import copy
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from time import perf_counter

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

import skyvale as sv

MOST_DISPARITY, STRIDE, GROUPS = 64, 4, 8  # ETH3D's disparities are under 64.
BASELINES_M = 0.2, 4.0  # Most of a land is far off: with 0.03 to 0.5, 64% of it moves under 1 px.
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def grey(rgb):
    return cv2.cvtColor(np.ascontiguousarray(rgb), cv2.COLOR_RGB2GRAY)


def rendered_pairs(count, size, workers):
    """Left, right and disparity, for each."""
    dataset = sv.Dataset(size, samples_per_valley=25, stereo=BASELINES_M, outputs=())
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(workers) as pool:
        sv.save_dataset(folder, count, dataset, workers=workers)
        samples = pool.map(sv.load_sample, repeat(folder), range(count))
        return [(grey(x["rgb"]), grey(x["right_rgb"]), x["disparity"]) for x in samples]


def layered_pairs(count, size, workers):
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(layered_pair, range(count), repeat(size)))


def layered_pair(seed, size):
    """Slanted, textured polygons before a textured wall."""
    random, (width, height) = np.random.default_rng(seed), size
    y, x = np.indices((height, width), "f4")
    left, right, disparity = np.zeros((3, height, width), "f4")
    nearest = random.uniform(8, MOST_DISPARITY)
    for layer, middle in enumerate(np.sort(random.uniform(0, nearest, 16))):
        cells = 2 ** np.arange(1, 7)
        octaves = (
            random.normal(size=(height // c + 2, width // c + 2)).astype("f4") for c in cells
        )
        gains = random.uniform(3, 25) * random.random(len(cells)).astype("f4")
        texture = sum(g * cv2.resize(o, size) for g, o in zip(gains, octaves, strict=True))
        texture = (texture + random.uniform(40, 215)).astype("f4")
        centre, mask = random.random(2) * size, np.full((height, width), layer == 0, "u1")
        turns = np.sort(random.uniform(0, 2 * np.pi, random.integers(3, 12)))
        reach = random.uniform(0.05, 0.5) * height * random.uniform(0.2, 1, len(turns))
        corners = centre + reach[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
        cv2.fillPoly(mask, [corners.astype("i4")], 1)
        across, down = random.normal(0, 0.015, 2)
        offset = middle - across * centre[0] + down * (y - centre[1])
        source = np.float32((x + offset) / (1 - across))  # The left's x, for each of the right's.
        left[mask > 0], disparity[mask > 0] = texture[mask > 0], (offset + across * x)[mask > 0]
        shown = cv2.remap(mask, source, y, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE) > 0
        shifted = cv2.remap(texture, source, y, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
        right[shown] = shifted[shown]
    return left.clip(0, 255).astype("u1"), right.clip(0, 255).astype("u1"), disparity


def block(kind, norm, inputs, outputs, stride=1):
    return nn.Sequential(kind(inputs, outputs, 3, stride, 1, bias=False), norm(outputs), nn.ReLU())


class Network(nn.Module):
    """Group-wise correlation (Guo et al. 2019), 3D convolutions, and a soft choice of disparity."""

    def __init__(self):
        super().__init__()
        flat = (1, 16, 2), (16, 16, 1), (16, 32, 2), (32, 32, 1), (32, 32, 1)
        self.features = nn.Sequential(
            *(block(nn.Conv2d, nn.InstanceNorm2d, *each) for each in flat), nn.Conv2d(32, 64, 1)
        )
        self.costs = nn.Sequential(
            *(block(nn.Conv3d, nn.BatchNorm3d, inputs, 16) for inputs in (GROUPS, 16, 16, 16)),
            nn.Conv3d(16, 1, 3, 1, 1),
        )

    def forward(self, left, right):
        both = self.features(torch.cat([left, right])[:, None]).unflatten(1, (GROUPS, -1))
        ours, theirs = functional.normalize(both, dim=2).chunk(2)
        shifts, width = range(MOST_DISPARITY // STRIDE + 1), ours.shape[-1]
        volume = [(ours * functional.pad(theirs, (n, 0))[..., :width]).sum(2) for n in shifts]
        odds = self.costs(torch.stack(volume, 2))[:, 0].softmax(1)
        steps = STRIDE * torch.arange(len(shifts), device=odds.device)[:, None, None]
        coarse = (odds * steps).sum(1, keepdim=True)
        return functional.interpolate(coarse, left.shape[1:], mode="bilinear")[:, 0]


def spoilt(pictures):
    """With another gamma and gain for each, and noise, as two real cameras have."""
    gamma, gain, noise = torch.rand(3, len(pictures), 1, 1, device=DEVICE)
    pictures = (pictures / 255) ** (0.8 + 0.4 * gamma) * (0.8 + 0.4 * gain)
    return pictures + 0.02 * noise * torch.randn_like(pictures)


def train(sets, seconds, batch):
    first = Network().to(DEVICE)
    networks = {name: copy.deepcopy(first) for name in sets}
    optimizers = {name: torch.optim.AdamW(each.parameters()) for name, each in networks.items()}
    began, steps = perf_counter(), 0
    while (share := (perf_counter() - began) / (seconds * len(sets))) < 1:
        for name, (left, right, truth) in sets.items():
            rows, optimizer = torch.randint(len(left), (batch,), device=DEVICE), optimizers[name]
            found, wanted = networks[name](spoilt(left[rows]), spoilt(right[rows])), truth[rows]
            known = (wanted >= 0) & (wanted < MOST_DISPARITY)
            optimizer.param_groups[0]["lr"] = 2e-3 * min(20 * share + 0.01, 1 - share)
            optimizer.zero_grad()
            (functional.smooth_l1_loss(found, wanted, reduction="none") * known).mean().backward()
            optimizer.step()
        steps += 1
    print(f"{steps} steps of {batch} pairs for each network", flush=True)
    return networks


def real_pairs(folder):
    """By name: left, right, and the disparity, which is infinite where unknown or occluded."""
    pairs, places = {}, {each.parent.name: each.parent for each in folder.rglob("im0.png")}
    for truth in sorted(folder.rglob("disp0GT.pfm")):
        pair = places[truth.parent.name]
        left, right = (cv2.imread(str(pair / f"im{n}.png"), cv2.IMREAD_GRAYSCALE) for n in (0, 1))
        shown = cv2.imread(str(truth.with_name("mask0nocc.png")), cv2.IMREAD_GRAYSCALE) == 255
        disparity = np.where(shown, cv2.imread(str(truth), cv2.IMREAD_UNCHANGED), np.inf)
        pairs[pair.name] = left / np.float32(255), right / np.float32(255), disparity
    return pairs


@torch.no_grad()
def score(network, left, right, disparity):
    """The mean error in pixels, and the share of errors over 2."""
    found = network.eval()(*(torch.tensor(x, device=DEVICE)[None] for x in (left, right)))
    errors = np.abs(found[0].cpu().numpy() - disparity)[np.isfinite(disparity)]
    return errors.mean(), (errors > 2).mean()


def print_row(title, scores):
    print(f"{title:20}", *(f"{error:11.2f} px {bad:6.1%}" for error, bad in scores))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--size", type=int, nargs=2, default=(512, 320))
    parser.add_argument("--seconds", type=float, default=180.0)
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--workers", type=int, default=8)
    arguments = parser.parse_args()
    if not (real := real_pairs(arguments.pairs)):
        parser.error(f"{arguments.pairs} holds no disp0GT.pfm")
    torch.manual_seed(0)
    sets = {}
    for name, make in ("skyvale", rendered_pairs), ("layered textures", layered_pairs):
        began = perf_counter()
        made = make(arguments.count, tuple(arguments.size), arguments.workers)
        sets[name] = [torch.tensor(np.stack(x), device=DEVICE) for x in zip(*made, strict=True)]
        print(f"{name}: {len(made)} pairs in {perf_counter() - began:.0f} s", flush=True)
    networks = train(sets, arguments.seconds, arguments.batch)
    print(f"{'error; over 2 px':20}", *(f"{name:>21}" for name in networks))
    rows = {name: [score(each, *pair) for each in networks.values()] for name, pair in real.items()}
    for name, scores in rows.items():
        print_row(name, scores)
    print_row(f"mean of {len(rows)}", np.mean([*rows.values()], axis=0))
