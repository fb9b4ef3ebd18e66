"""The list of steps, each marked not run, running, done or out of date."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.theme import colours
from app.widgets.table import Index
from app.workspace import StepState

_STATE = Qt.ItemDataRole.AccessibleDescriptionRole


class StepList(QListWidget):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.setObjectName("steps")
        self.setAccessibleName("Steps")
        self.setItemDelegate(_StepPainter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.addItems(list(titles))

    def set_states(self, states: Sequence[StepState]) -> None:
        for number, state in enumerate(states):
            self.item(number).setData(_STATE, state.value)

    def state_of(self, number: int) -> StepState:
        return StepState(self.item(number).data(_STATE))


class _StepPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, area = colours(), QRectF(option.rect).adjusted(1, 1, -1, -1)
        state = StepState(index.data(_STATE) or StepState.NOT_RUN)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(theme.accent if focused else theme.selection))
            painter.setBrush(QColor(theme.selection))
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        _paint_mark(painter, QPointF(area.left() + 18, area.center().y()), state)
        words, font = area.adjusted(36, 5, 0, -5), option.font
        painter.setPen(QColor(theme.warning if state is StepState.OUT_OF_DATE else theme.muted))
        painter.drawText(words, Qt.AlignmentFlag.AlignBottom, state.value)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.text))
        painter.drawText(words, Qt.AlignmentFlag.AlignTop, index.data())
        painter.restore()


def _paint_mark(painter: QPainter, centre: QPointF, state: StepState) -> None:
    """The shape tells the states apart, so that colour need not."""
    theme = colours()
    ink = {
        StepState.NOT_RUN: theme.muted,
        StepState.RUNNING: theme.accent,
        StepState.DONE: theme.good,
        StepState.OUT_OF_DATE: theme.warning,
    }[state]
    painter.setPen(QPen(QColor(ink), 1.3))
    painter.setBrush(QColor(ink) if state is StepState.DONE else Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, 7, 7)
    if state is StepState.DONE:
        painter.setPen(QPen(QColor(theme.background), 1.7))
        painter.drawPolyline([centre + QPointF(*at) for at in ((-3.4, 0), (-1, 2.6), (3.6, -2.6))])
    elif state is StepState.RUNNING:
        painter.setBrush(QColor(ink))
        painter.drawPie(QRectF(centre.x() - 7, centre.y() - 7, 14, 14), 90 * 16, -150 * 16)
    elif state is StepState.OUT_OF_DATE:
        painter.drawLine(centre + QPointF(0, -3.6), centre + QPointF(0, 0.6))
        painter.drawEllipse(centre + QPointF(0, 3.4), 0.3, 0.3)
