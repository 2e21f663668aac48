"""The Diagnostics page: can I trust it, and what should I change?"""

from core.analysis import Analysis
from ui import frame
from ui.views import findings, residuals


def show(analysis: Analysis) -> None:
    findings.headline(analysis)
    findings.raised(analysis)
    findings.passed(analysis)
    drawn = [finding.plot for finding in findings.of(analysis)]
    residuals.standard_plots(analysis, drawn)
    residuals.against_features(analysis, drawn)


frame.analysis_page("Diagnostics", show)
