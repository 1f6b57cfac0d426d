"""Draw docs/images/accuracy.png from the measurements: `python -m benchmarks.accuracy_plot`."""

import shutil
from pathlib import Path

import plotly.graph_objects as go
from playwright.sync_api import sync_playwright
from plotly.subplots import make_subplots

from bskywordle.glossary import METHODS
from bskywordle.models.evaluation.metrics import shipped_measurements
from bskywordle.plots.backtests import accuracy_figure

_TITLES = {"reddit": "Reddit", "regulars": "Reddit, with habits", "tweets": "Tweets"}
_IMAGE = Path(__file__).parent.parent / "docs/images/accuracy.png"


def _figure() -> go.Figure:
    scores = shipped_measurements().scores
    figure = make_subplots(1, len(_TITLES), shared_yaxes=True, subplot_titles=[*_TITLES.values()])
    for column, source in enumerate(_TITLES, 1):
        panel = accuracy_figure(
            {m: [s for s in scores if (s.source, s.method) == (source, m)] for m in METHODS}
        )
        if column > 1:
            panel.update_traces(showlegend=False)
        figure.add_traces(panel.data, rows=1, cols=column)
        figure.update_xaxes(panel.layout.xaxis, col=column)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.03])
    figure.update_yaxes(title="Right first choice", col=1)
    legend = {"traceorder": "reversed"}
    margin = {"l": 60, "r": 10, "t": 40, "b": 50}
    return figure.update_layout(template="plotly_white", legend=legend, margin=margin)


def main() -> None:
    html = _figure().to_html(config={"staticPlot": True}, default_height="380px")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 400}, device_scale_factor=1.5)
        page.set_content(html)
        page.wait_for_selector(".scatterlayer .point")
        page.screenshot(path=_IMAGE)


if __name__ == "__main__":
    main()
