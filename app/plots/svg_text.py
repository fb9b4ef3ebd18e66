"""Make the text of Qt's SVG hold up where the reader lacks our font."""

from xml.etree import ElementTree

from PySide6.QtGui import QFont, QFontMetricsF

from app.theme import FONT

SVG = "http://www.w3.org/2000/svg"
FAMILIES = f"{FONT}, Arial, Helvetica, sans-serif"
NEAR = 1.5  # pixels

ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def with_portable_text(content: bytes) -> bytes:
    """Give each line its width, in one piece: Qt cuts it wherever a sign needs another font."""
    root = ElementTree.fromstring(content)
    parents = {child: parent for parent in root.iter() for child in parent}
    line, line_style, end = None, None, 0.0
    for text in list(root.iter(f"{{{SVG}}}text")):
        style = (parents[text].get("transform"), *map(text.get, ("y", "fill", "font-size")))
        start = float(text.attrib["x"])
        if line is not None and style == line_style and abs(start - end) < NEAR:
            line.text = (line.text or "") + (text.text or "")
            parents[text].remove(text)
        else:
            line, line_style = text, style
        end = start + _width(text)
        line.set("textLength", f"{end - float(line.attrib['x']):.2f}")
        line.set("lengthAdjust", "spacingAndGlyphs")
    for each in root.iterfind(".//*[@font-family]"):
        each.set("font-family", FAMILIES)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _width(text: ElementTree.Element) -> float:
    font = QFont(FONT)
    font.setPixelSize(max(round(float(text.attrib["font-size"])), 1))
    font.setWeight(QFont.Weight(int(text.attrib["font-weight"])))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return QFontMetricsF(font).horizontalAdvance(text.text or "")
