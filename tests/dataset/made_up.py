"""Small corpora of made-up speech: /s z/ is high-pass noise, /f v/ weak flat noise."""

import numpy as np
import soundfile

RATE = 16_000
PHONES = ("a", "s", "i", "f", "a", "z", "i", "v") * 2


def sound(label, length, random):
    noise = random.normal(size=length + 1)
    if label in "sz":
        return 0.05 * np.diff(noise)
    if label in "fv":
        return 0.01 * noise[1:]
    return 0.2 * np.sin(2 * np.pi * 130 * np.arange(length) / RATE) + 0.002 * noise[1:]


def write_corpus(folder, speakers=8, recordings=3):
    random = np.random.default_rng(0)
    for speaker in range(speakers):
        (folder / f"s{speaker}").mkdir(parents=True)
        for number in range(recordings):
            lengths = random.integers(800, 2000, len(PHONES))
            parts = [sound(*each, random) for each in zip(PHONES, lengths, strict=True)]
            path = folder / f"s{speaker}" / f"take{number}.wav"
            soundfile.write(path, np.concatenate(parts), RATE)
            rows = zip(lengths.cumsum() - lengths, lengths.cumsum(), PHONES, strict=True)
            path.with_suffix(".phn").write_text("".join(f"{a} {b} {c}\n" for a, b, c in rows))
    return folder


def two_tier_corpus(folder):
    """Each recording has the same phones in two tiers, of which neither name says which to use."""
    for labels in write_corpus(folder).glob("*/*.phn"):
        rows = [line.split() for line in labels.read_text().splitlines()]
        end = int(rows[-1][1]) / 16000
        body = "".join(f'{int(a) / 16000} {int(b) / 16000} "{c}"\n' for a, b, c in rows)
        tiers = "".join(f'"IntervalTier" "{n}" 0 {end} {len(rows)}\n{body}' for n in ("one", "two"))
        head = f'File type = "ooTextFile"\nObject class = "TextGrid"\n0 {end} <exists> 2\n'
        labels.with_suffix(".TextGrid").write_text(head + tiers)
        labels.unlink()
    return folder
