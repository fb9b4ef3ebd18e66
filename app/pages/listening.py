"""What the pages for coding and for checking labels share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from app import dialogs
from app.pages.base import Page
from app.tasks import Job
from app.widgets.form import Form
from app.workspace import Workspace
from engine.dataset.edits import TokenKey


def add_listening_controls(form: Form) -> None:
    """The settings for playing each token, and for moving on."""
    form.choice(
        "listening.extent",
        "Hear",
        {"word": "The word", "token": "The token alone", "phrase": "The word in its phrase"},
        "What Space plays. Where there is no tier of words, 200 ms on each side stand for one.",
    )
    form.check("listening.play", "Play each token", "Play a token as soon as it comes up.")
    form.check("listening.advance", "Move on after each key", "Otherwise move with ↓.")


def toggle_excluded(workspace: Workspace, token: TokenKey) -> bool:
    """Leave the token out of every analysis, or take it back. Returns whether it is now out."""
    edits = workspace.settings.edits
    out = not edits.correction(token).excluded
    description = "exclude a token" if out else "take back a token"
    workspace.edit(edits.corrected(replace(edits.correction(token), excluded=out)), description)
    return out


def export_folder(page: Page, command: str, write: Callable[[Path, Job], object]) -> None:
    """Ask for a folder, and `write` into it as `command` would: nothing there is overwritten."""
    folder = dialogs.ask_for_folder(page, "Choose a folder for the files, outside the corpus")
    if folder is None:
        return
    workspace, corpus = page.workspace, page.project.folder

    def work(job: Job) -> str:
        from engine.project.export.guard import check_outside_corpus
        from engine.project.results_folder import results_folder

        said = [f"Exported to {folder}."]
        if corpus:
            check_outside_corpus(folder / "tokens.csv", corpus)
        with results_folder(folder, command, said.append) as draft:
            write(draft, job)
        return " ".join(said)

    workspace.when_free(
        lambda: workspace.tasks.start(
            "Exporting", work, workspace.said.emit, on_error=workspace.report
        )
    )
