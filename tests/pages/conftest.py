from pathlib import Path
from urllib.parse import parse_qs

import pytest
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def open_page():
    """Runs a page on a link's query, after uploading `file` (text or bytes) if one is given."""

    def opener(name="model", query="", file=None):
        app = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=120)
        if name != "model":
            app.switch_page(f"pages/{name}.py")
        app.query_params.update(parse_qs(query.lstrip("?"), keep_blank_values=True))
        app.run()
        if file is not None:
            data = file.encode() if isinstance(file, str) else file
            app.sidebar.file_uploader[0].set_value(("table.csv", data, "text/csv")).run()
        assert not app.exception
        return app

    return opener
