"""The BAS Partitur Format, which MAUS writes.

A header ends at LBD. Each later line belongs to the tier that its first three letters name. A
line of a segment tier holds a first sample, the length less one, the numbers of its words, and a
label. A line of a word tier holds a word's number and a label, and takes its time from those.
"""

import re
from collections import defaultdict
from dataclasses import replace

from engine.corpus.labels.lines import bad_line, first_lines, numbered_lines
from engine.corpus.labels.model import Annotation, NotAligned, Row, make_tier, quoted
from engine.corpus.labels.times import TIMIT_RATE, Timebase, parse_time
from engine.errors import PhonoscopeError

KEYED = re.compile(r"\s*([A-Z][A-Z0-9]{2}):\s*(.*)")
LINKED_SEGMENT = re.compile(r"(\d{1,15})\s+(-?\d{1,15})\s+(-?\d[-\d,;]*+)\s+(\S.*)")
SEGMENT = re.compile(r"(\d{1,15})\s+(-?\d{1,15})\s+()(\S.*)")
WORD = re.compile(r"(-?\d[-\d,;]*+)(?:\s+(.*))?")
PHONE_TIERS = ("MAU", "SAP", "PHO")
SEGMENT_TIERS = dict.fromkeys((*PHONE_TIERS, "WOR", "MAS", "TRN"), LINKED_SEGMENT)
SEGMENT_TIERS |= {"IPA": SEGMENT}
WORD_TIERS = ("ORT", "KAN", "KAS", "POS", "LMA", "SPK")


def is_partitur(text: str) -> bool:
    """Whether it begins with the format's header, or is a MAU tier by itself."""
    return any(re.match(r"\s*(LHD:|MAU:\s+\d)", line) for line in first_lines(text)[:3])


def read_partitur(text: str, audio: Timebase | None) -> Annotation:
    """The segment tiers, and the word tiers with the times of their segments."""
    header: dict[str, str] = {}
    segments: dict[str, list[Row]] = defaultdict(list)
    words: dict[str, dict[str, str]] = defaultdict(dict)  # by tier and number
    spans: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)  # likewise
    in_body = False
    for line in numbered_lines(text):
        keyed = KEYED.fullmatch(line[1])
        if keyed is None:
            if in_body:
                raise bad_line(line, "the three letters of a tier and a colon")
            continue  # the header may hold free comments
        key, rest = keyed[1], keyed[2].strip()
        in_body |= key == "LBD" or key in SEGMENT_TIERS
        if key in SEGMENT_TIERS:
            if not (fields := SEGMENT_TIERS[key].fullmatch(rest)):
                raise bad_line(line, "a first sample, a length, a word's number and a label")
            start = float(fields[1])
            end = start + float(fields[2]) + 1
            segments[key].append((start, end, fields[4]))
            if fields[3].isdecimal():  # -1 is a pause, and 3;4 lies between two words
                first, last = spans[key].get(fields[3], (start, end))
                spans[key][fields[3]] = min(first, start), max(last, end)
        elif key in WORD_TIERS:
            if not (fields := WORD.fullmatch(rest)):
                raise bad_line(line, "a word's number and a label")
            words[key][fields[1]] = fields[2] or ""
        elif not in_body:
            header[key] = rest
    if not segments:
        raise NotAligned("It has no MAU tier or other tier with times: it has not been aligned.")
    rate = _sample_rate(header, audio)
    times = next((spans[key] for key in (*PHONE_TIERS, "WOR") if key in spans), {})
    speaker = "" if "SPK" in words else header.get("SPN", "")
    timed = {
        key: [(*times[number], label) for number, label in own.items() if number in times]
        for key, own in words.items()
    }
    tiers = [
        replace(make_tier(key, rows, per_second=rate, speaker=speaker), is_derived=key in timed)
        for key, rows in (timed | segments).items()
    ]
    return Annotation(tuple(tiers), doubts_speakers=True)


def _sample_rate(header: dict[str, str], audio: Timebase | None) -> float:
    if "SAM" not in header:
        return audio.sample_rate if audio else TIMIT_RATE
    rate = parse_time(header["SAM"])
    if rate is None or not 1 <= rate < 1e9:
        raise PhonoscopeError(
            f"Its sample rate, SAM, is {quoted(header['SAM'])}. Write a plain number there."
        )
    return rate
