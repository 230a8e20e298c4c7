PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/installed
	$(BIN)/bedside serve $(if $(PORT),--port $(PORT))

test: .venv/installed-for-tests
	@command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal $(TESTS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	BEDSIDE_HOME=.mypy_cache/home $(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Bedside needs Python 3.11 or later. Name one: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/installed-for-tests: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[test]'
	touch $@ .venv/installed
