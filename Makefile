PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test setup training

demo: $(READY)
	$(BIN)/samehand verify examples/questioned/same-voice.txt examples/known
	@echo
	$(BIN)/samehand verify examples/questioned/other-voice.txt examples/known

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2

setup: $(READY)

training: $(READY)
	$(BIN)/pip install --quiet --no-build-isolation --editable ".[training]"

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	touch $@
