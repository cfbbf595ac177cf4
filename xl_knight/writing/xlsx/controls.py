"""What openpyxl cannot write: buttons and scroll bars, which a workbook keeps in VML, and text boxes."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from xl_knight import style

Corner = Callable[[int, int], tuple[float, float]]  # the pixels that so many columns and rows take

_BUTTON_FACE = ' o:button="t" fillcolor="buttonFace [67]" strokecolor="windowText [64]"'
_EMU_PER_PIXEL = 9525


class Control(NamedTuple):
    """A form control. `place` is a column, an offset, a row and an offset: of the top left, then the bottom right."""

    kind: str
    place: tuple[int, ...]
    alt_text: str
    caption: str
    settings: str


def button(caption: str, macro: str, place: tuple[int, ...], points: float = 10) -> Control:
    settings = (
        f"<x:AutoFill>False</x:AutoFill><x:FmlaMacro>[0]!{macro}</x:FmlaMacro>"
        "<x:TextHAlign>Center</x:TextHAlign><x:TextVAlign>Center</x:TextVAlign>"
    )
    text = (
        '<v:textbox style="mso-direction-alt:auto" o:singleclick="f"><div style="text-align:center">'
        f'<font face="{style.TEXT_FONT}" size="{round(points * 20)}" color="#{style.INK}">{escape(caption)}</font>'
        "</div></v:textbox>"
    )
    return Control("Button", place, caption, text, settings)


def text_box(text: str, place: tuple[int, ...], points: float, colour: str, number: int) -> str:
    """Return the XML of a text that floats like a button, without its namespace. `number` tells it from others."""
    corners = "".join(
        f"<{tag}><col>{col}</col><colOff>{right * _EMU_PER_PIXEL}</colOff>"
        f"<row>{row}</row><rowOff>{down * _EMU_PER_PIXEL}</rowOff></{tag}>"
        for tag, (col, right, row, down) in (("from", place[:4]), ("to", place[4:]))
    )
    return (
        '<twoCellAnchor editAs="absolute" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">'
        f'{corners}<sp><nvSpPr><cNvPr id="{100 + number}" name="Text {number}"/><cNvSpPr txBox="1"/></nvSpPr>'
        '<spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln></spPr>'
        '<txBody><a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"/><a:p><a:r>'
        f'<a:rPr lang="en-GB" sz="{round(100 * points)}"><a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'
        f'<a:latin typeface="{style.TEXT_FONT}"/></a:rPr><a:t>{escape(text)}</a:t></a:r></a:p></txBody></sp>'
        "<clientData/></twoCellAnchor>"
    )


def scroll_bar(link: str, last: int, value: int, place: tuple[int, ...]) -> Control:
    """Return a bar that sets a cell from 1 to `last`. `link` must name its sheet, or Calc takes the first."""
    settings = (
        f"<x:FmlaLink>{escape(link)}</x:FmlaLink><x:Val>{value}</x:Val><x:Min>1</x:Min><x:Max>{last}</x:Max>"
        f"<x:Inc>1</x:Inc><x:Page>{max(1, last // 8)}</x:Page><x:Horiz/><x:Dx>20</x:Dx>"
    )
    return Control("Scroll", place, "Scroll through the steps of the tour", "", settings)


def vml(controls: Sequence[Control], drawing: int, corner_of: Corner) -> bytes:
    """Return a sheet's VML part. `drawing` numbers it from 1, and each part owns 1,024 shape ids."""
    shapes = "".join(_shape(control, 1024 * drawing + number, corner_of) for number, control in enumerate(controls, 1))
    return (
        '<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" '
        'xmlns:x="urn:schemas-microsoft-com:office:excel">'
        f'<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="{drawing}"/></o:shapelayout>'
        '<v:shapetype id="_x0000_t201" coordsize="21600,21600" o:spt="201" path="m,l,21600r21600,l21600,xe">'
        '<v:stroke joinstyle="miter"/><v:path shadowok="f" o:extrusionok="f" strokeok="f" fillok="f" '
        f'o:connecttype="rect"/><o:lock v:ext="edit" shapetype="t"/></v:shapetype>{shapes}</xml>'
    ).encode()


def _position(control: Control, corner_of: Corner) -> str:
    """Return a control's style, which Gnumeric goes by. Excel and Calc go by its anchor."""
    edges = []
    for col, across, row, down in (control.place[:4], control.place[4:]):
        x, y = corner_of(col, row)
        edges += [x + across, y + down]
    left, top, right, bottom = (0.75 * pixels for pixels in edges)
    return f"margin-left:{left:.0f}pt;margin-top:{top:.0f}pt;width:{right - left:.0f}pt;height:{bottom - top:.0f}pt"


def _shape(control: Control, number: int, corner_of: Corner) -> str:
    face = _BUTTON_FACE if control.kind == "Button" else ""
    # These two mean the opposite of their names: the control neither moves nor stretches with the cells.
    floating = "<x:MoveWithCells/><x:SizeWithCells/>" if control.caption else ""
    return (
        f'<v:shape id="_x0000_s{number}" type="#_x0000_t201" alt="{escape(control.alt_text)}" '
        f'style="position:absolute;{_position(control, corner_of)};z-index:{number % 1024}"{face} '
        f'o:insetmode="auto"><o:lock v:ext="edit" rotation="t"/>{control.caption}'
        f'<x:ClientData ObjectType="{control.kind}">{floating}<x:Anchor>{", ".join(map(str, control.place))}</x:Anchor>'
        f"<x:PrintObject>False</x:PrintObject>{control.settings}</x:ClientData></v:shape>"
    )
