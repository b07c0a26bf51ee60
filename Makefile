PYTHON ?= python3
BIN := .venv/bin
JOBS ?= -n auto --maxprocesses 4

.PHONY: demo test test-slow test-lowest lint site web test-web benchmark-web

demo: .venv/installed
	$(BIN)/oddsmith board eurobusiness --trials 10000000 --seed 1 --plot eurobusiness.png
	@echo "The chart is in eurobusiness.png"

test: .venv/installed-dev
	$(BIN)/pytest -q $(JOBS)

test-slow: .venv/installed-dev
	$(BIN)/pytest -q -m slow $(JOBS)

# The tools are installed second, at their newest that leaves the dependencies as they are.
LOWEST := .venv/lowest
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra cluster \
		--output-file $(LOWEST)/versions.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/versions.txt \
		--editable ".[test]"
	$(LOWEST)/bin/pytest -q $(JOBS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The site, and only the site, needs Node. Its tests also need Chromium.
site: web/node_modules/.package-lock.json | $(BIN)/python
	cd web && npm run build

web: site
	cd web && npm run serve

test-web: site .venv/installed
	cd web && npm run lint && npm test

benchmark-web: site
	cd web && npm run benchmark

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
