import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_nothing_else_puts_a_file_at_an_address():
    """These calls all use Streamlit's shared store of media. Tables and charts go over the visitor's own socket."""
    media = re.compile(r"\.(download_button|image|audio|video|pyplot|pdf|logo|iframe)\(")
    sources = [ROOT / "streamlit_app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("ui/**/*.py")]
    assert [path.name for path in sources if media.search(path.read_text(encoding="utf-8"))] == ["download.py"]
