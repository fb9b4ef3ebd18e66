"""From transcripts to a corpus in the window."""

from app.driver import settle
from app.pages.align import WORDS
from app.workspace import StepState
from engine.project.storage import load_project, save_project
from tests.aligning.folders import said, transcribed


def test_a_folder_of_transcripts_becomes_a_corpus(new_window, tmp_path, example):
    folder = transcribed(tmp_path / "talk", example[:2], lambda each: f"{said(each)} zzyzxq")
    window = new_window(folder)
    workspace, page = window.opened.workspace, window.opened.bench.show_page("Align")
    assert workspace.project.corpus is None
    page.run_button.click()
    settle(window)
    assert workspace.project.corpus.machine_aligned
    assert workspace.project.corpus.phone_counts["spn"] == 2
    assert page.finding.text().startswith("Aligned 2 recordings by machine")

    view = page.tabs.view(WORDS)
    view.phones.setText("zh oi")
    view.keep()
    assert "“OI” is not among the phones" in str(workspace.error)
    view.phones.setText("zh oy")
    view.keep()
    assert page.step_state() is StepState.OUT_OF_DATE
    page.run_button.click()
    settle(window)
    assert page.step_state() is StepState.DONE
    assert "spn" not in workspace.project.corpus.phone_counts
    assert workspace.project.corpus.phone_counts["ZH"] >= 2

    save_project(workspace.project, tmp_path / "a.phonoscope")
    stored = load_project(tmp_path / "a.phonoscope")
    assert stored.alignment.recordings == workspace.project.alignment.recordings
    assert stored.settings.align.pronunciations == (("zzyzxq", "ZH OY"),)


def test_cancel_leaves_the_folder_unaligned(new_window, tmp_path, example):
    window = new_window(transcribed(tmp_path / "talk", example[:8]))
    page = window.opened.bench.show_page("Align")
    page.run_button.click()
    assert page.step_state() is StepState.RUNNING
    window.opened.workspace.cancel()
    settle(window)
    assert page.step_state() is StepState.NOT_RUN
    assert not (tmp_path / "talk-aligned").exists()
