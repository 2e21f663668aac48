"""The controls and layout of the Learn page. Their numbers come from `core/lessons/`.

Start with `course.py`, which lists the lessons, and `stage.py`, which lays one out.
"""
