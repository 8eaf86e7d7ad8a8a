"""Learns weights/lexicon.tsv: for each word, how much it tells, and a vector for what it means.

    python training/lexicon/train.py EMBEDDER_FOLDER [--texts FILE...] [--cache FOLDER]

A word starts where the default embedder puts it. It is then moved so that each word of an everyday
question lies near some word of the clause that answers it. The texts only add words.
It needs torch, transformers and kiwipiepy.
"""

import argparse
import base64
import json
import pickle
import random
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from vocabulary import Vocabulary, Word

ROOT = Path(__file__).parents[2]
DIMENSIONS = 80
EPOCHS = 3
BATCH = 128
UNRELATED = 0.25
"""Cosines up to this count for nothing. src/analysis/lexicon.ts has the same figure."""
ENDING_COUNT_MIN = 2
KINDS = ["noun", "verb", "other", "english"]

T = TypeVar("T")


class Need(NamedTuple):
    subject: str
    rule: list[Word]
    questions: list[list[Word]]


class Corpus(NamedTuple):
    needs: list[Need]
    synonyms: list[list[Word]]
    spellings: dict[Word, list[str]]
    endings: list[str]


def read_corpus(embedder: Path, texts: list[Path]) -> Corpus:
    vocabulary = Vocabulary()
    needs = []
    for path in sorted((ROOT / "data/query-pairs").glob("*.tsv")):
        for line in path.read_text().splitlines():
            fields = line.split("\t")
            if len(fields) < 4:
                continue
            subject, official, clause, *asked = fields
            questions = [vocabulary.read(text.replace(">>", " ")) for text in asked if text]
            needs.append(Need(subject, vocabulary.read(f"{official}. {clause}"), questions))
    for path in sorted((ROOT / "data/article-questions").glob("*.tsv")):
        for line in path.read_text().splitlines():
            article, official, *asked = line.split("\t")
            questions = [vocabulary.read(text) for text in asked]
            needs.append(Need(article.split("#")[0], vocabulary.read(official), questions))
    synonyms = [
        [vocabulary.add_whole(text) for text in line.split("\t")]
        for line in (Path(__file__).parent / "synonyms.tsv").read_text().splitlines()
    ]
    for path in texts:
        for line in path.read_text().splitlines():
            vocabulary.read(json.loads(line)["text"][:600] if path.suffix == ".jsonl" else line)
    vocabulary.add_common_english(embedder / "tokenizer.json")
    endings = [text for text, count in vocabulary.endings.items() if count >= ENDING_COUNT_MIN]
    return Corpus(needs, synonyms, vocabulary.spellings_by_word(), sorted(endings))


@torch.no_grad()
def embed(embedder: Path, words: list[Word]) -> Tensor:
    tokenizer, model = AutoTokenizer.from_pretrained(embedder), AutoModel.from_pretrained(embedder)
    model = model.float().eval()
    tokens = tokenizer([form for form, _ in words])["input_ids"]
    vectors = torch.zeros(len(words), model.config.hidden_size)
    for length in {len(ids) for ids in tokens}:
        for batch in torch.tensor(
            [at for at, ids in enumerate(tokens) if len(ids) == length]
        ).split(256):
            hidden = model(torch.tensor([tokens[at] for at in batch])).last_hidden_state
            vectors[batch] = F.normalize(hidden[:, 0], dim=-1)
    return vectors


class Lexicon(nn.Module):
    """What is learnt for all words at once also serves those that no question has."""

    def __init__(self, embedded: Tensor, kinds: Tensor) -> None:
        super().__init__()
        # Each kind has a direction of its own, which would keep 휴가 from leave.
        centred = embedded.clone()
        for kind in kinds.unique():
            centred[kinds == kind] -= embedded[kinds == kind].mean(0)
        _, spread, axes = torch.linalg.svd(centred, full_matrices=False)
        self.start = F.normalize(centred @ axes[:256].T / spread[:256].sqrt(), dim=-1)
        self.kinds = F.one_hot(kinds).float()
        self.projection = nn.Parameter(torch.eye(256, DIMENSIONS))
        self.shifts = nn.Parameter(torch.zeros(len(kinds), DIMENSIONS))
        self.weighing = nn.Parameter(torch.zeros(256 + len(KINDS)))
        self.biases = nn.Parameter(torch.zeros(len(kinds)))

    def vectors(self, ids: Tensor) -> Tensor:
        return F.normalize(self.start[ids] @ self.projection + self.shifts[ids], dim=-1)

    def weights(self, ids: Tensor) -> Tensor:
        shared = torch.cat([self.start[ids], self.kinds[ids]], dim=-1) @ self.weighing
        return torch.sigmoid(4 * (shared + self.biases[ids]))

    def forward(self, questions: Tensor, rules: Tensor) -> Tensor:
        """How much of each question each rule covers. Rows are padded with -1."""
        asked, asked_at = questions.clamp(min=0).unique(return_inverse=True)
        stated, stated_at = torch.where(rules < 0, rules[:, :1], rules).unique(return_inverse=True)
        cosines = self.vectors(stated) @ self.vectors(asked).T
        nearest = F.embedding_bag(stated_at, cosines, mode="max")
        matches = F.leaky_relu((nearest - UNRELATED) / (1 - UNRELATED), 0.1).T[asked_at]
        weights = (self.weights(asked)[asked_at] * (questions >= 0)).unsqueeze(-1)
        return (matches * weights).sum(1) / (weights.sum(1) + 0.3)


def padded(rows: list[list[int]]) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [-1] * (width - len(row)) for row in rows])


def fit(lexicon: Lexicon, corpus: Corpus) -> None:
    ids = {word: at for at, word in enumerate(corpus.spellings)}
    needs = [need for at, need in enumerate(corpus.needs) if at % 20 > 0]
    held_out = corpus.needs[::20]
    groups = [[ids[word] for word in group if word in ids] for group in corpus.synonyms]
    pairs = torch.tensor([pair for group in groups for pair in combinations(group, 2)])

    def scores(batch: list[Need], turn: int) -> Tensor:
        questions = [need.questions[turn % len(need.questions)] for need in batch]
        rows = [[ids[word] for word in dict.fromkeys(words) if word in ids] for words in questions]
        rules = [[ids[word] for word in dict.fromkeys(need.rule) if word in ids] for need in batch]
        return lexicon.forward(padded(rows), padded(rules))

    own = [lexicon.shifts, lexicon.biases]
    shared = [lexicon.projection, lexicon.weighing]
    optimiser = torch.optim.AdamW(
        [{"params": own, "lr": 3e-3, "weight_decay": 0.3}, {"params": shared, "lr": 2e-3}]
    )
    for turn in range(EPOCHS * 6):
        # Needs of one subject share a batch, where they are each other's hardest rivals.
        order = {subject: random.random() for subject in sorted({need.subject for need in needs})}
        shuffled = sorted(needs, key=lambda need: order[need.subject])
        for start in range(0, len(shuffled), BATCH):
            batch = shuffled[start : start + BATCH]
            logits = 14 * scores(batch, turn + random.randrange(6))
            optimiser.zero_grad()
            left, right = lexicon.vectors(pairs[torch.randint(len(pairs), (BATCH,))]).unbind(1)
            synonymy = F.cross_entropy(10 * left @ right.T, torch.arange(BATCH))
            (F.cross_entropy(logits, torch.arange(len(batch))) + 0.5 * synonymy).backward()
            optimiser.step()
        if turn % 6 == 5 or turn == 0:
            with torch.no_grad():
                firsts = torch.cat([scores(held_out, at).argmax(1) for at in range(6)])
            share = (firsts == torch.arange(len(held_out)).repeat(6)).float().mean()
            print(f"Pass {turn + 1}: the right rule is first for {share:.1%} of held-out questions")


@torch.no_grad()
def write(lexicon: Lexicon, corpus: Corpus, path: Path) -> None:
    everything = torch.arange(len(corpus.spellings))
    vectors = lexicon.vectors(everything)
    levels = (vectors / vectors.abs().amax(1, keepdim=True) * 127).round().to(torch.int8).numpy()
    lines = [f"{' '.join(corpus.endings)}\tending"]
    for ((_, kind), spellings), weight, row in zip(
        corpus.spellings.items(), lexicon.weights(everything), levels, strict=True
    ):
        vector = base64.b64encode(row.tobytes()).decode()
        lines.append(f"{' '.join(spellings)}\t{kind}\t{weight:.2f}\t{vector}")
    path.write_text("\n".join(lines) + "\n")


def cached(folder: Path | None, name: str, make: Callable[[], T]) -> T:
    if folder is None:
        return make()
    if not (folder / name).exists():
        (folder / name).write_bytes(pickle.dumps(make()))
    value: T = pickle.loads((folder / name).read_bytes())
    return value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("embedder", type=Path)
    parser.add_argument("--texts", type=Path, nargs="*", default=[])
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)
    torch.set_num_threads(1)

    corpus = cached(options.cache, "corpus", lambda: read_corpus(options.embedder, options.texts))
    words = list(corpus.spellings)
    print(f"{len(words)} words, {len(corpus.endings)} endings", flush=True)
    embedded = cached(options.cache, "vectors", lambda: embed(options.embedder, words))
    lexicon = Lexicon(embedded, torch.tensor([KINDS.index(kind) for _, kind in words]))
    fit(lexicon, corpus)
    write(lexicon, corpus, ROOT / "weights/lexicon.tsv")


if __name__ == "__main__":
    main()
