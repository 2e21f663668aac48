"""The questions that a user can ask, one folder each. See docs/architecture.md.

In a folder, `question.py` has the question's settings and is quick to import. `answerer.py` works out the answer, and
says which checks and sections go with it. To add one, write those two and its controls in `ui/questions/`, and list it
in `registry.py`.
"""
