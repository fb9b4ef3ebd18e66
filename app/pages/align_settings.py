"""The settings of the Align page."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from app import dialogs
from app.widgets.basic import ElidedLabel, as_markup, button, column, row
from app.widgets.form import Form, When

Ask = Callable[[QWidget], Path | None]


def add_align_settings(form: Form, advanced: Form, usual_out: Callable[[], str]) -> None:
    """`usual_out` names the folder that gets the TextGrids unless another is chosen."""
    form.choice(
        "align.phones",
        "The transcripts hold",
        {False: "Words", True: "Phones"},
        "Words as you would type them, or phone labels with spaces between them.",
    )
    _path(
        form,
        "align.learn_from",
        "Sounds of the language",
        "For any language but English, choose a folder with a minute or more of speech whose "
        "phones are labelled. Five minutes is better.",
        (lambda: "American English (built in)", "Learn from speech…"),
        lambda parent: dialogs.ask_for_folder(parent, "Choose labelled speech to learn from"),
    )
    _path(
        form,
        "align.dictionary",
        "Dictionary",
        "A text file with a word and its phones on each line. Without one, English words come "
        "from the built-in dictionary, and others from the labelled speech.",
        (lambda: "Automatic", "Choose a file…"),
        lambda parent: dialogs.ask_for_file(parent, "Choose a dictionary", "All files (*)"),
        when=lambda settings: not settings.align.phones,
    )
    _path(
        form,
        "align.out",
        "Write the TextGrids to",
        "No file of yours is replaced, nor a TextGrid that you have corrected.",
        (usual_out, "Choose a folder…"),
        lambda parent: dialogs.ask_for_folder(parent, "Choose a folder for the TextGrids"),
    )
    _name(advanced, "align.tier", "Tier of utterances", "Otherwise each tier is a speaker's.")
    _name(
        advanced,
        "align.learn_tier",
        "Tier of phones to learn from",
        "Needed only where its name does not make it plain.",
        when=lambda settings: bool(settings.align.learn_from),
    )
    advanced.words(
        "align.exclude",
        "Leave out files",
        "Patterns of file names, with spaces between them.",
        placeholder="such as sa* *_practice",
    )


def _path(
    form: Form,
    path: str,
    label: str,
    tip: str,
    words: tuple[Callable[[], str], str],
    ask: Ask,
    when: When = None,
) -> None:
    """`words` are what stands for no choice, and the text of the button."""
    shown = ElidedLabel(role="muted")

    def choose() -> None:
        if chosen := ask(form):
            form.workspace.set(path, str(chosen))

    def show(value: str | None) -> None:
        shown.setText(Path(value).name or value if value else words[0]())
        shown.setToolTip(as_markup(value or ""))
        reset.setVisible(bool(value))

    reset = button("Reset", lambda: form.workspace.set(path, None), role="link")
    whole = column(shown, row(button(words[1], choose), reset, None), spacing=3)
    form.add(form.bound(whole, path, show), label, tip, when=when)


def _name(form: Form, path: str, label: str, tip: str, when: When = None) -> None:
    line = QLineEdit(placeholderText="Automatic")

    def store() -> None:
        line.setModified(False)
        form.workspace.set(path, line.text().strip() or None)

    def show(name: str | None) -> None:
        if not line.isModified():
            line.setText(name or "")

    line.editingFinished.connect(store)
    form.bound(line, path, show)
    form.add(line, label, tip, when=when)
