"""Make the example corpus: speak the sentences with Piper voices, and align them.

    pip install piper-tts pocketsphinx huggingface_hub soundfile soxr
    python tools/make_example.py

Use an environment of its own: none of these tools is a dependency of Phonoscope. Piper draws
its own noise, so each run gives slightly different speech, and the result is kept in the
repository.
"""

import re
from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from pocketsphinx import Decoder

SENTENCES = Path(__file__).with_name("example_sentences.txt")
EXAMPLE = Path(__file__).parents[1] / "resources" / "example"
# All five were trained on public-domain recordings. Many other Piper voices were not.
VOICES = (
    "en_US-ljspeech-medium",
    "en_US-john-medium",
    "en_US-kristin-medium",
    "en_US-norman-medium",
    "en_GB-cori-high",
)
RATE = 16_000
FRAMES_A_SECOND = 100
PAUSE_SECONDS = 0.15
# The aligner's frames are 25.6 ms long and are numbered by their start, not by their centre.
FRAME_OFFSET_SECONDS = 0.008

Tier = list[tuple[float, str]]  # each label with its start


def load_voice(name: str) -> PiperVoice:
    path = "/".join(["en", *name.split("-"), f"{name}.onnx"])
    model, config = (hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json"))
    return PiperVoice.load(model, config)


def speak(voice: PiperVoice, sentence: str, seed: int) -> np.ndarray:
    speech = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(sentence)])
    speech = soxr.resample(speech, voice.config.sample_rate, RATE)
    padded = 0.7 * np.pad(speech, round(PAUSE_SECONDS * RATE))
    # No microphone records digital silence, so a faint hiss lies under everything.
    return padded + np.random.default_rng(seed).normal(0, 2e-4, len(padded))


def align(decoder: Decoder, samples: np.ndarray, sentence: str) -> dict[str, Tier]:
    def decode() -> None:
        decoder.start_utt()
        decoder.process_raw((samples * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()

    decoder.set_align_text(" ".join(re.findall(r"[a-z']+", sentence.lower())))
    decode()
    decoder.set_alignment()  # the second pass places the phones within the words
    decode()
    tiers: dict[str, Tier] = {"words": [], "phones": []}
    for word in decoder.get_alignment():
        add_label(tiers["words"], word.start, word.name)
        for phone in word:
            add_label(tiers["phones"], phone.start, phone.name)
    return tiers


def add_label(tier: Tier, frame: int, name: str) -> None:
    is_pause = name == "SIL" or name[0] in "<[+"
    label = "" if is_pause else re.sub(r"\(\d+\)$", "", name)
    if not tier:
        tier.append((0.0, label))
    elif label or tier[-1][1]:
        tier.append((round(frame / FRAMES_A_SECOND + FRAME_OFFSET_SECONDS, 3), label))


def short_textgrid(tiers: dict[str, Tier], seconds: float) -> str:
    lines: list[object] = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    lines += [0, seconds, "<exists>", len(tiers)]
    for name, tier in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, seconds, len(tier)]
        ends = [start for start, _ in tier[1:]] + [seconds]
        for (start, label), end in zip(tier, ends, strict=True):
            lines += [start, end, f'"{label}"']
    return "".join(f"{line}\n" for line in lines)


def main() -> None:
    sentences = SENTENCES.read_text(encoding="utf-8").splitlines()
    decoder = Decoder(samprate=RATE, bestpath=False, lm=None, loglevel="ERROR")
    for place, name in enumerate(VOICES):
        voice, speaker = load_voice(name), name.split("-")[1]
        (EXAMPLE / speaker).mkdir(parents=True, exist_ok=True)
        for number, sentence in enumerate(sentences, start=1):
            if (number + place) % len(VOICES) >= 2:  # two voices speak each sentence
                continue
            samples = speak(voice, sentence, seed=number)
            grid = short_textgrid(align(decoder, samples, sentence), len(samples) / RATE)
            path = EXAMPLE / speaker / f"{speaker}_{number:03}.ogg"
            soundfile.write(path, samples, RATE, subtype="VORBIS", compression_level=0.35)
            path.with_suffix(".TextGrid").write_text(grid, encoding="utf-8")
        print(speaker, "done")


if __name__ == "__main__":
    main()
