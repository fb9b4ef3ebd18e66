"""Tidy tables of the contrast: one row for each token, or for each frame."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.dataset.model import Contrast
from engine.features.catalogue import describe_features
from engine.report.rules.rules_json import used_variables
from engine.report.rules.wording import PLACES, unit_of
from engine.report.tables import Column, Table, text_column
from engine.rules.model import NONE
from engine.rules.predictions import SETS, Verdicts, judge_frames, judge_tokens
from engine.rules.result import Analysis

SpeakerTable = dict[str, dict[str, str]]


def token_table(analysis: Analysis, speakers: SpeakerTable) -> Table:
    contrast = analysis.contrast
    counts = np.bincount(contrast.token_of_row)
    sums = np.add.reduceat(contrast.row_frames.cues, np.cumsum(counts) - counts, dtype=np.float64)
    return [
        *_token_columns(contrast, speakers),
        Column("frames", "the number of frames in the token", counts),
        *_verdict_columns(contrast, judge_tokens(analysis)),
        *_cue_columns(contrast, sums / counts[:, None]),
    ]


def frame_table(analysis: Analysis, speakers: SpeakerTable) -> Table:
    contrast, networks = analysis.contrast, analysis.networks
    of_tokens = _token_columns(contrast, speakers)
    table = [
        *(replace(each, values=each.values[contrast.token_of_row]) for each in of_tokens),
        Column("time", "the centre of the frame, in seconds", contrast.row_frames.times.round(6)),
        *_verdict_columns(contrast, judge_frames(analysis)),
        *_cue_columns(contrast, contrast.row_frames.cues),
    ]
    for index in used_variables(analysis):
        variable = networks.variables[index]
        meaning = f"as the rules test it: {variable.feature.description} {PLACES[variable.frame]}"
        if unit := unit_of(variable):
            meaning = f"{meaning.rstrip()}, in {unit}"
        meaning += " from the speaker's mean" * (variable.scaling != "none")
        # Not rounded, so that the thresholds in rules.json give the same answers.
        table.append(
            Column(variable.name, meaning, networks.dataset.x[:, index].astype(np.float64))
        )
    return table


def _token_columns(contrast: Contrast, speakers: SpeakerTable) -> Table:
    tokens = contrast.tokens
    return [
        Column("token", "the token's number, in both tables", np.arange(1, len(tokens) + 1)),
        text_column("recording", "the recording", tokens.recordings),
        text_column("speaker", "the speaker", tokens.speakers),
        *_speaker_columns(tokens.speakers, speakers),
        text_column("word", "the word, where there is a word tier", tokens.words),
        text_column("before", "the phone before; empty at an edge or a gap", tokens.before),
        text_column("phone", "the token's label", tokens.labels),
        text_column("after", "the phone after; empty at an edge or a gap", tokens.after),
        Column(
            "start", "the start of the token, in seconds into the audio", tokens.starts.round(9)
        ),
        Column("end", "its end", tokens.ends.round(9)),
        Column("duration_ms", "its length", (1000 * (tokens.ends - tokens.starts)).round(6)),
        text_column("class", "its class in the contrast", class_names(contrast, tokens.classes)),
    ]


def _speaker_columns(of_tokens: Sequence[str], speakers: SpeakerTable) -> Table:
    columns: dict[str, Column] = {}
    for heading in dict.fromkeys(heading for row in speakers.values() for heading in row):
        name = "speaker_" + re.sub(r"\W+", "_", heading)
        while name in columns:
            name += "_"
        values = [speakers.get(speaker, {}).get(heading, "") for speaker in of_tokens]
        columns[name] = text_column(name, "from the table of speakers", values)
    return list(columns.values())


def _verdict_columns(contrast: Contrast, verdicts: Verdicts) -> Table:
    return [
        Column("fold", "the fold whose network and rules judge the row", verdicts.folds + 1),
        text_column(
            "set", "train, validation or test, in that fold", np.array(SETS)[verdicts.sets]
        ),
        text_column(
            "prediction", "the network's class", class_names(contrast, verdicts.predictions)
        ),
        text_column(
            "rule", "the number of the rule that decides, or otherwise", verdicts.rule_names()
        ),
        text_column("rule_class", "the rules' class", class_names(contrast, verdicts.rule_classes)),
    ]


def _cue_columns(contrast: Contrast, cues: Floats) -> Table:
    features = describe_features("cues", contrast.rate, contrast.condition)
    return [
        Column(
            feature.name,
            f"{feature.description}, in {feature.unit}" if feature.unit else feature.description,
            values.astype(np.float64).round(3),
        )
        for feature, values in zip(features, cues.T, strict=True)
    ]


def class_names(contrast: Contrast, classes: Ints) -> list[str]:
    names = contrast.class_names
    return ["" if index == NONE else names[index] for index in classes.tolist()]
