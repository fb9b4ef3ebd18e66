"""What a methods paragraph says of how the corpus was read."""

from engine.corpus.settings import CorpusSettings


def corpus_choices(settings: CorpusSettings) -> list[str]:
    """What the user chose or corrected in the reading of the corpus."""
    sentences = []
    if settings.tier:
        sentences.append(f"The phones were taken from the tier “{settings.tier}”.")
    if settings.channel is not None:
        sentences.append(f"Channel {settings.channel + 1} was used.")
    if settings.exclude:
        sentences.append(f"Files matching {' or '.join(settings.exclude)} were excluded.")
    if settings.label_names:
        renamed = ", ".join(f"“{old}” as “{new}”" for old, new in settings.label_names)
        sentences.append(f"Some labels were read as others: {renamed}.")
    if settings.speaker_names or settings.recording_speakers:
        sentences.append("The user corrected which speaker some recordings belong to.")
    return sentences
