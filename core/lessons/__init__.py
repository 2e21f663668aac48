"""The lessons of the Learn page. Each module has one lesson's numbers, sentences and pictures.

`data.py` fits what they need through the dashboard's own pipeline, and `galton.py` is a short example. Their controls
are in `ui/lessons/`. See docs/guide.md.
"""
