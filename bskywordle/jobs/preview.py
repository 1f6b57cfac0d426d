"""A day's picture, for link cards. It is drawn from the report's figures, and holds no word."""

from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from bskywordle.jobs import report_phrases as phrases
from bskywordle.jobs.report import Report
from bskywordle.phrases import counted

SIZE = 1200, 630
_PAGE, _INK, _SOFT = "#171b22", "#edf0f4", "#9aa4b3"
_GREY, _YELLOW, _GREEN = "#4b5565", "#f2c230", "#1a9f71"
_MARGIN, _BARS_LEFT, _LONGEST_BAR, _ROW = 70, 690, 340, 70
_COLOURS = 32  # Enough for smooth letters, at a third of the bytes.

_font = cache(ImageFont.load_default)


def preview_image(report: Report) -> bytes:
    """A PNG."""
    image = Image.new("RGB", SIZE, _PAGE)
    pen = ImageDraw.Draw(image)
    for place, colour in enumerate((_GREY, _YELLOW, _GREEN, _GREY, _GREEN)):
        left = _MARGIN + 56 * place
        pen.rounded_rectangle((left, _MARGIN, left + 48, _MARGIN + 48), 6, colour)
    verdict, given_away = phrases.verdict(report), phrases.given_away(report)
    lines = (
        (235, 84, _INK, f"Wordle {report.puzzle}"),
        (
            290,
            34,
            _SOFT,
            f"{report.date.day} {report.date:%B %Y}{', simulated' * report.simulated}",
        ),
        (410, 60, _YELLOW, verdict.capitalize() if verdict else ""),
        (490, 34, _INK, f"{counted(report.grids, 'player')}, {report.mean_score:.1f} guesses each"),
        (545, 34, _INK, given_away or ""),
    )
    for baseline, size, colour, text in lines:
        pen.text((_MARGIN, baseline), text, colour, _font(size), "ls")
    most = max(report.scores.values())
    for row, (score, games) in enumerate(report.scores.items()):
        middle, right = _MARGIN + 30 + _ROW * row, _BARS_LEFT + 6 + _LONGEST_BAR * games // most
        colour = _GREEN if games == most else _GREY
        pen.rounded_rectangle((_BARS_LEFT, middle - 24, right, middle + 24), 3, colour)
        pen.text((_BARS_LEFT - 32, middle), score, _SOFT, _font(36), "mm")
        pen.text((right + 14, middle), f"{games:,}", _INK, _font(32), "lm")
    file = BytesIO()
    image.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()
