"""Trains the query model on what export.ts wrote.

Usage: python training/query-model/train.py WORK_FOLDER OUTPUT_FOLDER [--hold-out] [--without PART]

The model averages a learnt row for each fragment of the question, adds a projection of the
question's untuned vector, and reads two things from that: how likely each official word is, and a
shift that moves the vector towards the answering passage. Half of the time the words are predicted
without the vector, since a user may have another embedder or none.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch import Tensor, nn

SEED = 17
WIDTH, DIMENSIONS = 192, 384
EPOCHS, BATCH = 8, 256
FRAGMENT_RATE, LAYER_RATE = 0.03, 0.005
FRAGMENT_DROPOUT, STATE_DROPOUT = 0.3, 0.15
TEMPERATURE = 0.0125
# The share of the ranking loss beside the words', and what a long shift costs.
RANKING_WEIGHT, SHIFT_COST = 0.5, 4.0
GLOSSARY_WEIGHT = 0.5
# How many clauses are drawn as each batch's rivals.
RIVALS = 1024
# The official wording found an article for sure where both legs put it near their top.
TAUGHT_SCORE_MIN = 0.9

Need = dict[str, Any]


class QueryModel(nn.Module):
    def __init__(self, fragments: int, priors: Tensor, centre: Tensor) -> None:
        super().__init__()
        self.centre = centre
        self.fragments = nn.EmbeddingBag(fragments, WIDTH, mode="sum", sparse=True)
        self.vector = nn.Linear(DIMENSIONS, WIDTH, bias=False)
        self.words = nn.Linear(WIDTH, len(priors))
        self.shift = nn.Linear(WIDTH, DIMENSIONS, bias=False)
        nn.init.normal_(self.fragments.weight, std=0.05)
        nn.init.zeros_(self.shift.weight)
        self.words.bias.data = torch.logit(priors, eps=1e-4)

    def spell(self, rows: list[Tensor], counts: Tensor) -> Tensor:
        """`rows` are each question's known fragments, and `counts` how many it has in all."""
        offsets = torch.tensor([0] + [len(own) for own in rows[:-1]]).cumsum(0)
        flat = torch.cat(rows)
        kept = F.dropout(torch.ones(len(flat)), FRAGMENT_DROPOUT)
        summed: Tensor = self.fragments(flat, offsets, per_sample_weights=kept)
        return summed / (counts + 1).sqrt()[:, None]

    def forward(self, rows: list[Tensor], counts: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        spelt = self.spell(rows, counts)
        meant = self.vector(F.dropout(4 * (vectors - self.centre), STATE_DROPOUT))
        has_vector = torch.rand(len(rows), 1) < 0.5
        logits = self.words(F.dropout(spelt + has_vector * meant, STATE_DROPOUT))
        return logits, self.shift(F.dropout(spelt + meant, STATE_DROPOUT)) / 50

    def tensors(self) -> dict[str, Tensor]:
        """What src/models/query/query-model.ts reads, with the constant factors folded in."""
        vector = 4 * self.vector.weight
        return {
            "fragments.weight": self.fragments.weight,
            "vector.weight": vector,
            "vector.bias": -vector @ self.centre,
            "words.weight": self.words.weight,
            "words.bias": self.words.bias,
            "shift.weight": self.shift.weight / 50,
        }


def word_targets(needs: list[Need]) -> tuple[list[str], Tensor]:
    """The official wording's words count in full, and the answering text's in part."""
    named = Counter(word for need in needs for word in need["words"]["official"])
    used = Counter(word for need in needs for word in need["words"]["clause"])
    words = sorted(word for word, count in named.items() if count + used[word] >= 2)
    places = {word: at for at, word in enumerate(words)}
    targets = np.zeros((len(needs), len(words)), np.float32)
    for row, need in zip(targets, needs, strict=True):
        clause = need["words"]["clause"]
        row[[places[word] for word in clause if word in places]] = min(0.5, 6 / (len(clause) + 1))
        row[[places[word] for word in need["words"]["official"] if word in places]] = 1
    return words, torch.from_numpy(targets)


def answering_passage(need: Need) -> int:
    """The real passage that answers the need, or -1."""
    hits = need["taught"]
    is_sure = hits and ("article" in need or hits[0]["score"] >= TAUGHT_SCORE_MIN)
    return int(hits[0]["passage"]) if is_sure else -1


def is_trained(need: Need, options: argparse.Namespace) -> list[bool]:
    is_used = options.without != "statutes" or "article" not in need
    return [is_used] * len(need["questions"]) + [is_used and not options.hold_out] * len(
        need["heldOut"]
    )


def ranking_loss(moved: Tensor, bank: Tensor, own: Tensor, rivals: Tensor) -> Tensor:
    """Each question must pick its own row of the bank. A near copy of that row is no rival."""
    moved, right = moved[own >= 0], bank[own[own >= 0]]
    others = bank[rivals]
    logits = (moved @ others.T).masked_fill(right @ others.T > 0.97, -1)
    logits = torch.cat(((moved * right).sum(-1, keepdim=True), logits), dim=1) / TEMPERATURE
    return -logits.log_softmax(-1)[:, 0].sum()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("work", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--hold-out", action="store_true", help="leave out the held-out questions")
    parser.add_argument("--without", choices=["passages", "glossary", "statutes"])
    options = parser.parse_args()
    torch.manual_seed(SEED)

    def read(name: str) -> Tensor:
        values = np.fromfile(options.work / f"{name}.f32", np.float32)
        return torch.from_numpy(values).view(-1, DIMENSIONS)

    exported = json.loads((options.work / "needs.json").read_text())
    needs: list[Need] = exported["needs"]
    vectors, clauses, passages = read("questions"), read("clauses"), read("passages")
    concepts: list[Need] = [] if options.without == "glossary" else exported["glossary"]
    # Questions come first, in the order of their vectors, and then the glossary's wordings.
    asked = [(at, own) for at, need in enumerate(needs + concepts) for own in need["fragments"]]
    owners = torch.tensor([at for at, _ in asked])
    counts = torch.tensor([float(len(own)) for _, own in asked])
    trained = torch.tensor(
        [flag for need in needs for flag in is_trained(need, options)]
    ).nonzero()[:, 0]
    wordings = torch.arange(len(vectors), len(asked))
    seen = Counter(fragment for at in trained.tolist() for fragment in asked[at][1])
    seen.update(fragment for at in wordings.tolist() for fragment in asked[at][1] * 2)
    hashes = sorted(fragment for fragment, count in seen.items() if count >= 3)
    places = {fragment: at for at, fragment in enumerate(hashes)}
    rows = [torch.tensor([places[one] for one in own if one in places]).long() for _, own in asked]

    words, targets = word_targets(needs + concepts)
    own_clauses = torch.tensor([-1 if "article" in need else at for at, need in enumerate(needs)])
    own_passages = torch.tensor([answering_passage(need) for need in needs])
    usable = own_clauses[own_clauses >= 0]
    model = QueryModel(len(hashes), targets.mean(0), vectors.mean(0))
    layers = [value for name, value in model.named_parameters() if "fragments" not in name]
    optimisers = [
        torch.optim.SparseAdam(model.fragments.parameters(), FRAGMENT_RATE),
        torch.optim.AdamW(layers, LAYER_RATE, weight_decay=0.05, fused=True),
    ]
    steps = EPOCHS * -(-len(trained) // BATCH)
    schedules = [torch.optim.lr_scheduler.LinearLR(one, 1, 0.02, steps) for one in optimisers]

    for epoch in range(EPOCHS):
        for batch in trained[torch.randperm(len(trained))].split(BATCH):
            own = owners[batch]
            logits, shifts = model(
                [rows[at] for at in batch.tolist()], counts[batch], vectors[batch]
            )
            moved = F.normalize(vectors[batch] + shifts, dim=-1)
            rivals = usable[torch.randperm(len(usable))[:RIVALS]]
            ranking = ranking_loss(moved, clauses, own_clauses[own], rivals)
            if options.without not in ("passages", "statutes"):
                # Every other passage is a rival, so the neighbouring articles always are.
                everything = torch.arange(len(passages))
                ranking = ranking + ranking_loss(moved, passages, own_passages[own], everything)
            wording = F.binary_cross_entropy_with_logits(logits, targets[own], reduction="sum")
            if len(wordings) > 0:
                # Concepts are learnt three at a time, as they stand in a question.
                mixes = wordings[torch.randint(len(wordings), (len(batch) // 2, 3))]
                mixed = [torch.cat([rows[at] for at in mix]) for mix in mixes.tolist()]
                logits = model.words(model.spell(mixed, counts[mixes].sum(1)))
                wanted = targets[owners[mixes]].amax(1)
                missed = F.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
                wording = wording + GLOSSARY_WEIGHT * missed
            loss = wording + RANKING_WEIGHT * (ranking + SHIFT_COST * shifts.square().sum())
            model.zero_grad()
            (loss / BATCH).backward()
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                schedule.step()
        size = len(batch)
        print(f"Epoch {epoch + 1}: words {wording / size:.2f}, ranking {ranking / size:.2f}")

    options.output.mkdir(parents=True, exist_ok=True)
    tensors = {name: value.detach().half() for name, value in model.tensors().items()}
    tensors["fragments.hashes"] = torch.tensor(hashes, dtype=torch.float32)
    save_file(tensors, options.output / "weights.safetensors")
    (options.output / "words.txt").write_text("\n".join(words) + "\n")


if __name__ == "__main__":
    main()
