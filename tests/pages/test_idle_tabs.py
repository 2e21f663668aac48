"""An idle tab must hold no table, or the cache's bound would mean nothing."""

import gc
import weakref

import pytest
from streamlit.runtime.fragment import MemoryFragmentStorage
from streamlit.runtime.media_file_manager import MediaFileManager

from tests.making import monthly_frame
from ui import cache, upload


@pytest.mark.parametrize("question", ["predict", "know the effect of", "forecast"])
def test_once_the_cache_lets_a_table_go_nothing_holds_it(open_page, monkeypatch, question):
    tables, kept, read = [], [], upload.read

    def watched(*arguments, **options):
        dataset = read(*arguments, **options)
        tables.extend(weakref.ref(column) for column in dataset.table.columns)
        return dataset

    def keeping(method):
        """A server keeps fragments and downloads for as long as the tab, but AppTest for only one run."""
        return lambda self, *arguments, **options: (
            kept.append((arguments, options)),
            method(self, *arguments, **options),
        )[1]

    monkeypatch.setattr(upload, "read", watched)
    monkeypatch.setattr(MemoryFragmentStorage, "register", keeping(MemoryFragmentStorage.register))
    monkeypatch.setattr(MediaFileManager, "add_deferred", keeping(MediaFileManager.add_deferred))
    frame = monthly_frame(40, len(question), ahead=2).assign(kind=["a", "b", "c"] * 14)
    app = open_page(file=frame.to_csv(index=False))
    app.selectbox("question").set_value(question).run()
    pages = ["data", "explore", "diagnostics", "predict", *["compare"] * (question == "predict")]
    steps = [lambda: app, lambda: app.button("share").click().run(), lambda: app.button("new column").click().run()]
    for step in [*steps, *(lambda page=page: app.switch_page(f"pages/{page}.py").run() for page in pages)]:
        assert not step().exception
        cache.entries.clear()
        gc.collect()
        assert tables and kept and not any(column() for column in tables), [m.value for m in app.main.markdown][:2]
