"""Analyses of made-up measurements, in which we know what tells the classes apart."""

import numpy as np

from engine.dataset.folds import with_folds
from engine.dataset.frame_rows import describe_variables
from engine.dataset.model import Contrast, CorpusSummary, Dataset, Frames
from engine.dataset.query import ClassSpec
from engine.dataset.tokens import Tokens
from engine.network.job import prune_networks, train_networks
from engine.network.settings import NetworkSettings
from engine.project.settings import Settings
from engine.rules.job import extract_rules

SPEAKERS, TOKENS, FRAMES = 10, 50, 3
SETTINGS = Settings(network=NetworkSettings(hidden_units=12))


def made_up(effects, seed, classes=(("f",), ("s",)), settings=SETTINGS):
    """`effects` is how far each named cue lies higher in the second class, in its own SDs.

    As in speech, neighbouring frames are alike, cog is nearly a copy of peak, and speakers differ.
    """
    random, count = np.random.default_rng(seed), SPEAKERS * TOKENS
    speaker, truth = np.arange(count) // TOKENS, np.arange(count) % 2
    names = tuple(f"speaker{seed}-{each}" for each in speaker)
    starts, blank = np.arange(count) % TOKENS / 10, ("",) * count
    labels = tuple(classes[each][0] for each in truth)
    tokens = Tokens(names, names, labels, blank, blank, blank, starts, starts + 0.03, truth)
    token_of = np.repeat(np.arange(count), FRAMES)
    source = CorpusSummary(f"made-up {seed}", SPEAKERS, SPEAKERS, 50.0, False, (), settings.corpus)
    contrast = Contrast(
        *(settings.contrast, settings.split, settings.condition, settings.seed, source),
        *(tuple(map(ClassSpec, classes)), 16_000, tokens, token_of, speaker),
        Frames(starts[token_of], *np.zeros((2, len(token_of), 1))),
    )
    contrast = with_folds(contrast, None)

    variables = describe_variables(contrast, settings.features)
    cues = [each.feature.name for each in variables if each.frame == 1]
    sizes = [effects.get(cue, 0) for cue in cues] + random.normal(0, 0.25, (SPEAKERS, len(cues)))
    by_token = random.normal(size=(count, len(cues))) + (truth - 0.5)[:, None] * sizes[speaker]
    by_token[:, cues.index("cog")] = by_token[:, cues.index("peak")] + random.normal(0, 0.1, count)
    values = np.tile(by_token[token_of], 5) + random.normal(0, 0.3, (len(token_of), len(variables)))
    dataset = Dataset(contrast, settings.features, variables, values.astype("f4"))
    networks = train_networks(dataset, settings.network)
    return extract_rules(prune_networks(networks, settings.pruning), settings.rules)
