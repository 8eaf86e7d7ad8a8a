"""Fits the legs' weights and the default reranker to what export.ts wrote.

Usage: python training/ranker/train.py EXPORTED_JSONL weights/ranker.json [--validate]

The candidates that the reranker sees depend on the legs' weights, so export and train twice.
--validate leaves out each set in turn, and prints how often a right passage then comes first.
"""

import json
import math
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

SEED = 17
DEPTH, UNITS, STEPS = 20, 16, 250
CONFIGURED_WEIGHT = 0.4
# src/search/rerank.ts adds 0.4 of the fused score to 0.6 / 20 of the logit.
FUSED_IN_LOGITS = 0.4 / (0.6 / 20)
DECAY = 0.008
# The offices are what the product is for, and the default setup is what most people run.
SET_WEIGHTS = {"held-out-articles": 0.7, "kr-law-issues": 1.5}
SETUP_WEIGHTS = {"default": 1.0, "another embedder": 0.3, "no embedder": 0.3}

Row = dict[str, Any]


def column(rows: list[Row], name: str, depth: int) -> Tensor:
    """One value for each candidate; a short list is filled with zeros.

    No candidate has a field "present", so that column is 1 for a candidate and 0 for the filling.
    """
    values = [[float(one.get(name, 1)) for one in row["candidates"][:depth]] for row in rows]
    return torch.tensor([some + [0.0] * (depth - len(some)) for some in values])


def row_weights(rows: list[Row]) -> Tensor:
    sizes = Counter(row["set"] for row in rows)
    weights = torch.tensor(
        [
            SET_WEIGHTS.get(row["set"], 1) * SETUP_WEIGHTS[row["setup"]] / sizes[row["set"]]
            for row in rows
        ]
    )
    return weights / weights.sum()


def miss(logits: Tensor, right: Tensor, present: Tensor) -> Tensor:
    """The surprise of each question's right passages; 0 where the candidates hold none."""
    shares = logits.masked_fill(present == 0, -1e4).softmax(-1)
    return -((shares * right).sum(-1) + 1e-3).log() * right.amax(-1)


def fit_fusion(rows: list[Row]) -> dict[str, Any]:
    rows = [row for row in rows if row["signals"]]
    names = list(rows[0]["signals"])
    signals = torch.tensor([[row["signals"][name] for name in names] for row in rows])
    mean, spread = signals.mean(0), signals.std(0)
    keyword, vector, right, present = (
        column(rows, name, 2 * DEPTH) for name in ("keyword", "vector", "isRight", "present")
    )
    weights, shares = torch.zeros(len(names), requires_grad=True), row_weights(rows)
    bias = torch.zeros((), requires_grad=True)
    optimiser = torch.optim.Adam([weights, bias], 0.03)
    for _ in range(STEPS):
        shift = (signals - mean) / spread @ weights + bias
        share = (shift + math.log(CONFIGURED_WEIGHT / (1 - CONFIGURED_WEIGHT))).sigmoid()[:, None]
        logits = FUSED_IN_LOGITS * (share * vector + (1 - share) * keyword)
        loss = miss(logits, right, present) @ shares + 0.02 * weights.square().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    plain = (weights / spread).detach()
    return {
        "bias": bias.item() - float(plain @ mean),
        "signals": dict(zip(names, plain.tolist(), strict=True)),
    }


class Candidates:
    def __init__(self, rows: list[Row], names: list[str]) -> None:
        self.fused, self.right, self.present = (
            column(rows, name, DEPTH) for name in ("score", "isRight", "present")
        )
        self.features = torch.zeros(len(rows), DEPTH, len(names))
        for at, row in enumerate(rows):
            values = [
                [one["features"][name] for name in names] for one in row["candidates"][:DEPTH]
            ]
            self.features[at, : len(values)] = torch.tensor(values).view(-1, len(names))


def fit_ranker(rows: list[Row], names: list[str]) -> tuple[nn.Linear, nn.Linear]:
    torch.manual_seed(SEED)
    some, shares = Candidates(rows, names), row_weights(rows)
    mean, spread = some.features.mean((0, 1)), some.features.std((0, 1))
    standard = (some.features - mean) / spread
    hidden, output = nn.Linear(len(names), UNITS), nn.Linear(UNITS, 1)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], 0.02)
    for _ in range(STEPS):
        logits = output(hidden(standard).relu())[..., 0]
        loss = miss(FUSED_IN_LOGITS * some.fused + logits, some.right, some.present) @ shares
        # Only differences between logits rank, so this keeps them around zero.
        loss = loss + 0.01 * logits.mean(-1).square().mean()
        loss = loss + DECAY * (hidden.weight.square().sum() + output.weight.square().sum())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    hidden.weight.data /= spread
    hidden.bias.data -= hidden.weight.data @ mean
    return hidden, output


def validate(rows: list[Row], names: list[str]) -> None:
    for left_out in dict.fromkeys(row["set"] for row in rows):
        hidden, output = fit_ranker([row for row in rows if row["set"] != left_out], names)
        for setup in SETUP_WEIGHTS:
            some = Candidates(
                [row for row in rows if (row["set"], row["setup"]) == (left_out, setup)], names
            )
            logits = FUSED_IN_LOGITS * some.fused + output(hidden(some.features).relu())[..., 0]
            first = logits.masked_fill(some.present == 0, -1e4).argmax(-1, keepdim=True)
            before, after = some.right[:, 0].mean(), some.right.gather(1, first).mean()
            print(f"{left_out}, {setup}: {before:.3f} fused, {after:.3f} reranked")


def main() -> None:
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    names = list(rows[0]["candidates"][0]["features"])
    if "--validate" in sys.argv:
        validate(rows, names)
    hidden, output = fit_ranker(rows, names)
    units = [
        {"weights": weights, "bias": bias, "output": out}
        for weights, bias, out in zip(
            hidden.weight.tolist(), hidden.bias.tolist(), output.weight[0].tolist(), strict=True
        )
        if abs(out) > 0.01
    ]
    ranker = {"features": names, "bias": output.bias.item(), "units": units}
    fitted = json.dumps({"fusion": fit_fusion(rows), "ranker": ranker})
    rounded = json.loads(fitted, parse_float=lambda digits: round(float(digits), 4))
    Path(sys.argv[2]).write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    main()
