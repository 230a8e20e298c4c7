PYTHON ?= python3
BIN := .venv/bin

PRETTIER := npx --yes prettier@3.6.2 --print-width=120 --log-level=warn static/css static/js

.PHONY: run test lint format

run: .venv/installed
	$(BIN)/bedside serve $(if $(PORT),--port $(PORT))

test: .venv/installed-for-tests
	@command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal $(TESTS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet templates
	$(PRETTIER) --check
	$(BIN)/lint-imports
	BEDSIDE_HOME=.mypy_cache/home $(BIN)/mypy

format: .venv/installed-for-tests
	$(BIN)/ruff format .
	$(BIN)/djlint --reformat --quiet templates || $(BIN)/djlint --check --quiet templates
	$(PRETTIER) --write

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Bedside needs Python 3.11 or later. Name one: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt constraints.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --constraint constraints.txt --editable .
	touch $@

.venv/installed-for-tests: requirements.txt constraints.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[test]'
	touch $@ .venv/installed
