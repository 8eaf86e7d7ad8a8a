"""Finds the words of the lexicon, the ways they are spelt, and the endings that follow them."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from kiwipiepy import Kiwi

KINDS = {"NNG": "noun", "NNP": "noun", "XR": "noun", "VV": "verb", "VA": "verb", "VX": "other"}
KINDS |= {tag: "other" for tag in ("NNB", "NP", "NR", "MAG", "MAJ", "MM", "VCN")}
HANGUL = re.compile("[가-힣]+")
ENGLISH = re.compile("[a-z]{2,}")
COMMON_ENGLISH_WORDS = 4000

Word = tuple[str, str]
"""A dictionary form and its kind."""


@dataclass
class Vocabulary:
    counts: Counter[Word] = field(default_factory=Counter)
    spellings: defaultdict[str, Counter[Word]] = field(default_factory=lambda: defaultdict(Counter))
    endings: Counter[str] = field(default_factory=Counter)
    kiwi: Kiwi = field(default_factory=lambda: Kiwi(num_workers=1))

    def read(self, text: str) -> list[Word]:
        """Returns the words of a text, and counts them."""
        text = text.lower()
        words = [self.add(word, (word, "english")) for word in ENGLISH.findall(text)]
        is_ending = [True] * len(text)
        for token in self.kiwi.tokenize(text) if HANGUL.search(text) else []:
            kind = KINDS.get(token.tag.split("-")[0])
            spelling = text[token.start : token.end]
            if kind is None or not HANGUL.fullmatch(spelling):
                continue
            form = token.form + "다" if token.tag.startswith("V") else token.form
            words.append(self.add(spelling, (form, kind)))
            is_ending[token.start : token.end] = [False] * len(spelling)
        for run in HANGUL.finditer(text):
            start = run.end()
            while start > run.start() and is_ending[start - 1]:
                start -= 1
            if start < run.end():
                self.endings[text[start : run.end()]] += 1
        return words

    def add(self, spelling: str, word: Word) -> Word:
        self.counts[word] += 1
        self.spellings[spelling][word] += 1
        return word

    def add_whole(self, text: str) -> Word:
        """Adds a noun as one word, even where the analyser would take it apart."""
        return self.add(text, (text, "noun" if HANGUL.match(text) else "english"))

    def add_common_english(self, tokenizer: Path) -> None:
        """A tokenizer lists its whole words roughly by frequency."""
        tokens = json.loads(tokenizer.read_text())["model"]["vocab"]
        whole = [token[1:] for token in tokens if re.fullmatch("Ġ[a-z]{5,}", token)]
        for word in whole[:COMMON_ENGLISH_WORDS]:
            self.add(word, (word, "english"))

    def spellings_by_word(self) -> dict[Word, list[str]]:
        """A spelling belongs to the word that it most often stands for."""
        found = defaultdict(list)
        for spelling, words in sorted(self.spellings.items()):
            found[words.most_common(1)[0][0]].append(spelling)
        return dict(sorted(found.items()))
