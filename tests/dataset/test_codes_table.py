from pathlib import Path

import numpy as np
import pytest

from engine.corpus.model import AudioFile, Corpus, Intervals, Recording
from engine.dataset.codes_table import read_codes
from engine.errors import PhonoscopeError

EDGES = np.array([0.1234375, 0.3, 0.5, 0.5375, 0.9])
CODED = ((("ann/007", 123), "tap"), (("ann/007", 538), "stop"), (("bo/two", 300), "ɾ"))


def recording(key):
    path = Path("/speech") / f"{key}.wav"
    audio = AudioFile(path, 16_000, 1, 1.0, 0, key, 8_000)
    phones = Intervals(EDGES[:-1], EDGES[1:], ("t", "d", "a", "t"))
    return Recording(key, key.split("/")[0], audio, path.with_suffix(".phn"), None, phones)


CORPUS = Corpus(Path("/speech"), tuple(map(recording, ("ann/007", "ann/two", "bo/two"))), "")


@pytest.fixture
def read(tmp_path):
    def read(text, wanted=(), encoding="utf-8"):
        (tmp_path / "codes.csv").write_bytes(text.encode(encoding))
        table = read_codes(tmp_path / "codes.csv", CORPUS, wanted)
        return {each.column: each.values for each in table.codes}, table.notes

    return read


@pytest.mark.parametrize(
    "text",
    [
        "recording,start,kind\nann/007,0.1234375,tap\nann/007,0.5375,stop\nbo/two,0.3,ɾ\n",
        "Recording;Start (s);kind\r\nann/007;0,12;tap\r\nann/007;0,54;stop\r\nbo/two;0,30;ɾ\r\n",
        '"","ï..recording","start","kind"\n"1","ann/007",0.123,"tap"\n"2","ann/007",0.538,"stop"\n'
        '"3","bo/two",0.3,"ɾ"\n"4","bo/two",0.5,NA\n',
        "recording\tstart\tkind\n1\tann/007\t.123\ttap\n2\tann/007\t.537\tstop\n3\tbo/two\t.3\tɾ\n",
        "My codes\n\nrecording,start,kind\n7,0.123,tap\n007.WAV,0.538,stop\nbo\\two,0.3,ɾ\n",
        "recording,phone,start,kind\nann/007,t,0.1,tap\nann/007,t,0.5,stop\nbo/two,d,0.3,ɾ\n",
    ],
    ids=["plain", "excel", "write.csv", "write.table", "typed", "one decimal"],
)
def test_a_table_gives_the_same_codes_however_it_was_saved(read, text):
    assert read(text, encoding="utf-8-sig") == ({"kind": CODED}, ())


def test_exported_columns_and_measures_are_not_codes(read):
    text = (
        "recording,speaker,speaker_sex,phone,class,start,end,cog_50,vot_ms,ratio,f0_20,grade\n"
        "ann/007,ann,F,t,t,0.123,0.3,4100,20,0.5,,1.0\nbo/two,bo,M,d,d,0.3,0.5,3900,31,1.5,,2.0\n"
    )
    assert read(text)[0] == {"grade": ((("ann/007", 123), "1"), (("bo/two", 300), "2"))}
    assert list(read(text, wanted=["ratio", "phone"])[0]) == ["ratio", "grade"]


def test_rows_that_match_no_token_or_clash_are_reported_and_left_out(read):
    rows = ["bo/two,0.3,a", "bo/two,0.3,b", "bo/two,0.5,c", "bo/two,0.5,c", "bo/two,0.701,a"]
    codes, notes = read("\n".join(["recording,start,kind", *rows, "two,0.3,a", "bo/two,soon,a"]))
    assert codes == {"kind": ((("bo/two", 500), "c"),)}
    expected = ("no phone begins", "no such recording", "not a time", "lines 2, 3 give")
    assert [part in note for part, note in zip(expected, notes, strict=True)] == [True] * 4


def test_coarse_times_are_not_guessed_at(read):
    with pytest.raises(PhonoscopeError, match="rounded too much"):
        read("recording,start,kind\nann/007,0.1,tap\nann/007,0.5,stop\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,time,kind\nbo/two,0.3,a\n", "“recording” and “start”"),
        ("recording,start,kind\n", "no rows"),
        ("recording,start,kind\nbo/two,300,a\n", "start in seconds"),
        ("recording,start,stress\nbo/two,0.3,a\n", "no column of your own"),
        ("recording,start,kind,kind\nbo/two,0.3,a,b\n", "Two columns"),
        ("recording,start,kind\nbo/two,0,3,a\n", "Line 2 has more cells"),
    ],
)
def test_a_table_that_cannot_serve_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(PhonoscopeError, match=f"codes.csv cannot be used.*{cause}"):
        read(text)


def test_a_column_that_would_hide_one_of_our_own_is_left_out_with_a_note(read):
    codes, notes = read("recording,start,word,sound_before,kind\nbo/two,0.3,do,t,a\n")
    assert list(codes) == ["kind"]
    assert ["“sound_before”" in each and "“word”" not in each for each in notes] == [True]
