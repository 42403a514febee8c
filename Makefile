# Found before .venv joins the PATH, so that it is never a broken environment's own.
PYTHON ?= python3
INTERPRETER := $(or $(shell command -v $(PYTHON)),$(PYTHON))
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test lint models studies docs benchmark lock

run: .venv/serve.installed
	$(BIN)/weighpoint serve

# A file stays on one core, since its tests share servers and trained models.
test: .venv/dev.installed
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

models: .venv/dev.installed
	for task in obesity-level diet-adherence obesity-risk obesity-forecast diet-progress; do \
		$(BIN)/weighpoint-train fit $$task --out artifacts/weighpoint_models || exit; done

studies: .venv/dev.installed
	for study in attention-bilstm knn smote-imbalance synthetic-data diet-adherence; do \
		$(BIN)/weighpoint-train study $$study --out docs/studies || exit; done

docs: .venv/dev.installed
	$(BIN)/python -m docs.refresh

benchmark: .venv/dev.installed
	$(BIN)/python -m benchmarks

COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
lock: .venv/dev.installed
	$(COMPILE) --extra parquet --extra train --extra tracing --group dev -o requirements/dev.txt
	$(COMPILE) --extra tracing --constraint requirements/dev.txt -o requirements/serve.txt

# An environment in which no install has finished is made afresh, so a retry with another PYTHON works.
.venv/%.installed: requirements/%.txt pyproject.toml
	@test -n "$(wildcard .venv/*.installed)" || { \
		$(INTERPRETER) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: add PYTHON=...")' && \
		$(INTERPRETER) -m venv --clear .venv; }
	$(BIN)/python -m pip install --quiet --no-deps -r $< -e .
	touch $@
