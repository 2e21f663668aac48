"""The Diagnostics page: can I trust it, and what should I change?"""

from core.analysis import Analysis
from ui import frame, text
from ui.views import findings, residuals


def show(analysis: Analysis) -> None:
    findings.headline(analysis)
    findings.raised(analysis)
    findings.passed(analysis)
    if analysis.in_sample.exact:
        text.aside("The model passes through every row, so there are no misses to draw.")
        return
    drawn = [finding.plot for finding in findings.of(analysis)]
    residuals.standard_plots(analysis, drawn)
    residuals.against_features(analysis, drawn)


frame.analysis_page("Diagnostics", show)
