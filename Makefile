PYTHON ?= python3
BIN := .venv/bin
CORE_TESTS := checks compare computed data design roles shape questions families evaluate explain fit predict rows search spec \
	test_analysis.py test_contracts.py test_resolve.py
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements"

.PHONY: run quick test lint bench requirements

run: .venv/app
	$(BIN)/python slopewise.py $(ARGS)

# The core's tests: no browser, pages, store, exports or LibreOffice.
quick: .venv/dev
	$(BIN)/python -m pytest -q -n 2 -m "not slow" $(addprefix tests/,$(CORE_TESTS)) $(ARGS)

# In the order of their names, the slow browser tests come first, and no worker is left with them at the end.
test: .venv/dev
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

requirements: .venv/dev
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra dev --extra dask -c requirements.txt -o requirements-dev.txt
	$(COMPILE) --extra dev --extra dask --extra bench -c requirements-dev.txt -o requirements-bench.txt

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Slopewise needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/app: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	touch $@

# uv installs these larger sets in half of pip's time.
.venv/%: requirements-%.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c $< uv
	$(BIN)/python -m uv pip install --quiet --compile-bytecode -r $<
	touch $@
