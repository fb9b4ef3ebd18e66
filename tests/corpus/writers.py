"""Write labels and audio in each format, with no code shared with the readers."""

import csv
import io
import json
import struct
import zlib
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import soundfile

PHONES = [(0.1, 0.2, "s"), (0.2, 0.35, "a"), (0.35, 0.5, "f")]


def noise(name, seconds=0.6, rate=16_000):
    """Different for each name, so that files are not taken for copies."""
    random = np.random.default_rng(zlib.crc32(str(name).encode(errors="replace")))
    return random.normal(0, 0.05, round(seconds * rate))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_audio(path, samples=None, rate=16_000, **options):
    stream = io.BytesIO()
    options.setdefault("format", path.suffix[1:].upper())
    soundfile.write(stream, noise(path, rate=rate) if samples is None else samples, rate, **options)
    return write(path, stream.getvalue())


def make_files(root, *names):
    """Audio or labels, as each name's extension says."""
    for name in names:
        suffix = name.rpartition(".")[2].lower()
        if suffix in ("wav", "flac"):
            write_audio(root / name)
        else:
            write(root / name, WRITERS[suffix](PHONES))


def rows_of(intervals):
    return list(
        zip(intervals.starts.tolist(), intervals.ends.tolist(), intervals.labels, strict=True)
    )


def _string(text):
    return '"' + text.replace('"', '""') + '"'


def textgrid(tiers, start=0, end=0.6):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", f"xmin = {start}"]
    lines += [f"xmax = {end}", "tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, rows) in enumerate(tiers.items(), 1):
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f"name = {_string(name)}"]
        lines += [f"xmin = {start}", f"xmax = {end}", f"intervals: size = {len(rows)}"]
        for place, (first, last, label) in enumerate(rows, 1):
            lines += [f"intervals [{place}]:", f"xmin = {first}", f"xmax = {last}"]
            lines.append(f'text = {_string(label)} ! 1 "comment"')
    return "\n".join(lines) + "\n"


def eaf(tiers, header="", participants=None):
    slots, body = [], []
    for name, rows in tiers.items():
        body.append(f"<TIER TIER_ID={quoteattr(name)}")
        body.append(f" PARTICIPANT={quoteattr((participants or {}).get(name, ''))}>")
        for start, end, label in rows:
            n = len(slots)
            for place, time in enumerate((start, end), n):
                value = "" if time is None else f'TIME_VALUE="{round(time * 1000)}"'
                slots.append(f'<TIME_SLOT TIME_SLOT_ID="t{place}" {value}/>')
            body.append(
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="t{n}" '
                f'TIME_SLOT_REF2="t{n + 1}"><ANNOTATION_VALUE>{escape(label)}</ANNOTATION_VALUE>'
                "</ALIGNABLE_ANNOTATION></ANNOTATION>"
            )
        body.append("</TIER>")
    return (
        f"<ANNOTATION_DOCUMENT><HEADER>{header}</HEADER><TIME_ORDER>{''.join(slots)}</TIME_ORDER>"
        f"{''.join(body)}</ANNOTATION_DOCUMENT>"
    )


def counted_in(units, rows, separator=" "):
    return "".join(
        separator.join([str(round(start * units)), str(round(end * units)), label]) + "\n"
        for start, end, label in rows
    )


def table(rows, delimiter=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
        [("start", "end", "label"), *rows]
    )
    return stream.getvalue()


def xwaves(rows):
    return f"nfields 1\n#\n{rows[0][0]} 121\n" + "".join(f"{e} 121 {text}\n" for _, e, text in rows)


def ctm(rows, utterance="u", channel="1"):
    return "".join(f"{utterance} {channel} {s:.3f} {e - s:.3f} {text}\n" for s, e, text in rows)


def mlf(recordings):
    entries = (f'"{name}"\n{counted_in(1e7, rows)}.\n' for name, rows in recordings.items())
    return "#!MLF!#\n" + "".join(entries)


WRITERS = {
    "textgrid": lambda rows: textgrid({"phones": rows}),
    "eaf": lambda rows: eaf({"phones": rows}),
    "phn": lambda rows: counted_in(16_000, rows),
    "lab": lambda rows: counted_in(1e7, rows),
    "mlf": lambda rows: mlf({"*/u.lab": rows}),
    "phones": xwaves,
    "ctm": ctm,
    "txt": lambda rows: "".join(f"{s:.6f}\t{e:.6f}\t{text}\n" for s, e, text in rows),
    "csv": table,
    "tsv": lambda rows: table(rows, "\t"),
}


def shortened_sphere(samples, rate=16_000):
    """16-bit samples in blocks of first differences, as in Robinson's report on shorten (1994)."""

    def unsigned(value, bits):
        return "0" * (value >> bits) + "1" + (format(value, "032b")[-bits:] if bits else "")

    def long(value):
        return unsigned(value.bit_length(), 2) + unsigned(value, value.bit_length())

    bits = [long(value) for value in (5, 1, 200, 0, 0, 0)]  # type, channels, block size
    for place, step in enumerate(np.diff(samples.astype(int), prepend=0).tolist()):
        if place % 200 == 0:
            bits.append(unsigned(1, 2) + unsigned(10, 3))
        bits.append(unsigned(2 * step if step >= 0 else -2 * step - 1, 11))
    stream = "".join(bits) + unsigned(4, 2) + "0" * 32
    header = (
        f"NIST_1A\n   1024\nsample_count -i {len(samples)}\nsample_rate -i {rate}\n"
        "channel_count -i 1\nsample_n_bytes -i 2\nsample_byte_format -s2 01\n"
        "sample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"
    )
    packed = (struct.pack("B", int(stream[i : i + 8], 2)) for i in range(0, len(stream) - 7, 8))
    return header.encode().ljust(1024) + b"ajkg\2" + b"".join(packed)


def partitur(rows, rate=16_000):
    """Each phone is a word of its own."""
    lines = ["LHD: Partitur 1.3", "REP: here", f"SAM: {rate}", "NCH: 1", "LBD:"]
    lines += [f"ORT:\t{n}\tword{n}" for n in range(len(rows))]
    for n, (start, end, label) in enumerate(rows):
        first, after = round(start * rate), round(end * rate)
        lines.append(f"MAU:\t{first}\t{after - first - 1}\t{n}\t{label}")
    return "\n".join(lines) + "\n"


def mfa_json(tiers):
    named = {name: {"type": "interval", "entries": rows} for name, rows in tiers.items()}
    return json.dumps({"start": 0, "end": 0.6, "tiers": named}, ensure_ascii=False, indent=1)


def gentle_json(rows, per_word=3):
    words = []
    for own in (rows[n : n + per_word] for n in range(0, len(rows), per_word)):
        phones = [{"duration": round(e - s, 3), "phone": f"{label}_I"} for s, e, label in own]
        times = {"start": own[0][0], "end": own[-1][1]}
        words.append({"case": "success", "word": "saffron", "phones": phones, **times})
    return json.dumps({"transcript": "saffron", "words": words}, indent=1)


def emu_level(name, items, kind="SEGMENT", rate=16_000):
    """`items` maps an id to a row, or for an ITEM to its label."""
    listed = []
    for number, item in items.items():
        label = item if kind == "ITEM" else item[2]
        listed.append({"id": number, "labels": [{"name": name, "value": label}]})
        if kind == "SEGMENT":
            first, after = (round(time * rate) for time in item[:2])
            listed[-1] |= {"sampleStart": first, "sampleDur": after - first - 1}
    return {"name": name, "type": kind, "items": listed}


def emu_json(levels, links=(), name="a"):
    links = [{"fromID": parent, "toID": child} for parent, child in links]
    head = {"name": name, "annotates": f"{name}.wav", "sampleRate": 16_000}
    return json.dumps({**head, "levels": levels, "links": links}, indent=1)


WRITERS |= {
    "par": partitur,
    "json": lambda rows: mfa_json({"phones": rows}),
    "gentle.json": gentle_json,
    "annot.json": lambda rows: emu_json([emu_level("Phonetic", dict(enumerate(rows)))]),
}
