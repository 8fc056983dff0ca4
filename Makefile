# Each target sets up what it needs in .venv, and leaves the rest of the machine alone.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint wheel-test

run: .venv/app.done
	$(BIN)/ggm $(ARGS)

test: .venv/dev.done
	$(BIN)/python -m tests.browser.install
	$(BIN)/pytest -q -n 2 --dist loadfile $(ARGS)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-test: .venv/dev.done
	$(BIN)/pytest -q tests/browser/installed.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/app.done: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/dev.done: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[test,lint]"
	touch $@ .venv/app.done
