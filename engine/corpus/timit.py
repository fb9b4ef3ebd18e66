"""What TIMIT's own layout says about a recording."""

import re
from collections.abc import Sequence

# Two men and a woman from each dialect region.
CORE_SPEAKERS = frozenset(
    "mdab0 mwbt0 felc0 mtas1 mwew0 fpas0 mjmp0 mlnt0 fpkt0 mlll0 mtls0 fjlm0 "  # noqa: SIM905
    "mbpm0 mklt0 fnlp0 mcmj0 mjdh0 fmgd0 mgrt0 mnjm0 fdhc0 mjln0 mpam0 fmld0".split()
)
SPEAKER_PATH = re.compile(r"(?:^|/)(dr[1-8])[-_/]([mf])[a-z]{3}\d[-_/]", re.IGNORECASE)


def subset_of(folders: Sequence[str], stem: str) -> str:
    """One of "train", "test", "core" and "". The core set has no sentence that all read."""
    names = [name.lower() for name in folders]
    if "test" in names:
        is_core = CORE_SPEAKERS.intersection(names) and stem.lower() not in ("sa1", "sa2")
        return "core" if is_core else "test"
    return "train" if "train" in names else ""


def speaker_facts(key: str) -> dict[str, str]:
    """The sex and dialect that a recording's key gives in TIMIT's naming; otherwise nothing."""
    found = SPEAKER_PATH.search(key)
    return {"sex": found[2].upper(), "dialect": found[1].upper()} if found else {}
