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
