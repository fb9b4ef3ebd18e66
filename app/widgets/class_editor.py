"""Click phones into classes."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from app.theme import colours, text_on
from app.widgets.basic import Label, as_markup, button, row, without_mnemonic
from app.widgets.table import Index
from engine.dataset.presets import Classes
from engine.dataset.settings import MOST_CLASSES

_COUNT, _CLASS = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
MOST_PHONES = 2000  # a tier with more labels than this holds words, not phones
WIDEST_PHONE = 110
ROOM_FOR_CLASSES = 560


class PhoneList(QListWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Phones")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_PhonePainter(self))
        self.setObjectName("phones")
        self.setFixedHeight(4 * _chip_height(self.fontMetrics()) + 4)
        self.itemClicked.connect(self._pick)

    def set_phones(self, counts: Mapping[str, int]) -> None:
        self.clear()
        for label in sorted(list(counts)[:MOST_PHONES], key=lambda each: (each.casefold(), each)):
            item = QListWidgetItem(label, self)
            item.setData(_COUNT, f"{counts[label]:,}")
            item.setToolTip(as_markup(f"{label}: {counts[label]:,} tokens"))

    def set_classes(self, classes: Classes) -> None:
        class_of = {label: index for index, labels in enumerate(classes) for label in labels}
        for item in map(self.item, range(self.count())):
            item.setData(_CLASS, class_of.get(item.text()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if item := self.currentItem():
                self._pick(item)
        else:
            super().keyPressEvent(event)

    def _pick(self, item: QListWidgetItem) -> None:
        self.picked.emit(item.text())


def _chip_height(metrics: QFontMetrics) -> int:
    return 2 * metrics.height() + 8


class _PhonePainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        measure = option.fontMetrics.horizontalAdvance
        width = max(1.3 * measure(index.data()), 0.85 * measure(index.data(_COUNT) or "")) + 12
        return QSize(round(min(max(width, 48), WIDEST_PHONE)), _chip_height(option.fontMetrics))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, chosen = colours(), index.data(_CLASS)
        area = QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        fill = QColor(theme.panel if chosen is None else theme.of_class(chosen))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.text if focused else theme.line if chosen is None else fill))
        painter.setBrush(fill)
        painter.drawRoundedRect(area, 5, 5)
        ink = theme.text if chosen is None else text_on(fill)
        middle = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextDontClip
        for text, scale, colour, side in (
            (index.data(), 1.25, ink, Qt.AlignmentFlag.AlignTop),
            (
                index.data(_COUNT),
                0.8,
                theme.muted if chosen is None else ink,
                Qt.AlignmentFlag.AlignBottom,
            ),
        ):
            font = painter.font()
            font.setPointSizeF(scale * option.font.pointSizeF())
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, WIDEST_PHONE - 8
            )
            painter.drawText(area.adjusted(0, 2, 0, -2), middle | side, shown)
        painter.restore()


class ClassEditor(QWidget):
    edited = Signal(object)  # the new classes

    def __init__(self) -> None:
        super().__init__()
        self.classes: Classes = ((), ())
        self.active = 0
        self.phones = PhoneList()
        self.class_buttons: list[QPushButton] = []
        self._buttons = QHBoxLayout()
        self._buttons.setSpacing(4)
        self._add = button("Add a class", self.add_class, role="link")
        self._remove = button("Remove", self.remove_class, "Remove the selected class.", "link")
        self._clear = button("Clear", lambda: self.edited.emit(((), ())), "Start afresh.", "link")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(row(self._buttons, self._add, self._remove, self._clear, None))
        layout.addWidget(Label("Select a class, then click phones into it or out of it.", "muted"))
        layout.addWidget(self.phones)
        self.phones.picked.connect(self.toggle)

    def set_classes(self, classes: Classes) -> None:
        self.classes = classes
        while len(self.class_buttons) < len(classes):
            made = button("", partial(self.select, len(self.class_buttons)))
            made.setCheckable(True)
            made.setMinimumWidth(24)
            previous = self.class_buttons[-1] if self.class_buttons else self
            self.class_buttons.append(made)
            self._buttons.addWidget(made)
            QWidget.setTabOrder(previous, made)
        self.phones.set_classes(classes)
        self._add.setEnabled(len(classes) < MOST_CLASSES)
        self._remove.setVisible(len(classes) > 2)
        self.select(min(self.active, len(classes) - 1))

    def select(self, active: int) -> None:
        self.active = active
        room = ROOM_FOR_CLASSES // len(self.classes) - 44
        for index, each in enumerate(self.class_buttons):
            each.setVisible(index < len(self.classes))
            each.setChecked(index == active)
            if index < len(self.classes):
                name = f"/{' '.join(self.classes[index])}/" if self.classes[index] else "empty"
                shown = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
                each.setText(without_mnemonic(f" {shown}"))
                each.setToolTip(as_markup(f"Class {index + 1}: {name}"))
                each.setIcon(_swatch(colours().of_class(index)))

    def toggle(self, label: str) -> None:
        """Move a phone into the selected class or, if it is there, out of it."""
        classes = [tuple(each for each in labels if each != label) for labels in self.classes]
        if label not in self.classes[self.active]:
            classes[self.active] += (label,)
        self.edited.emit(tuple(classes))

    def add_class(self) -> None:
        self.active = len(self.classes)
        self.edited.emit((*self.classes, ()))

    def remove_class(self) -> None:
        self.edited.emit(self.classes[: self.active] + self.classes[self.active + 1 :])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.select(self.active)


def _swatch(colour: str) -> QIcon:
    square = QPixmap(10, 10)
    square.fill(QColor(colour))
    return QIcon(square)
