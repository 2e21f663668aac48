"""What a page run by AppTest says."""

import re


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def words(app):
    """All the sentences in the main area."""
    kinds = ("markdown", "caption", "info", "warning", "error", "success")
    return " ".join(plain(element.value) for kind in kinds for element in getattr(app.main, kind))


def headline(app):
    return plain(next(m.value for m in app.main.markdown if m.value.startswith("#### "))[5:])


def click(app, label):
    next(button for button in app.main.button if plain(button.label) == label).click().run()
    assert not app.exception
