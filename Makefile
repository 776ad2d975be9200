# Every target does its own set-up, into .venv, with the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
LESSONS := $(sort $(wildcard notebooks/[0-9][0-9]_*.ipynb))
NBVAL := -m pytest --nbval --nbval-current-env -n 2 --dist loadscope $(LESSONS)

.PHONY: lab lecture slides handouts site test test-all lint unit slow lessons refresh bench conda
.NOTPARALLEL: # the targets share one .venv

# Open the course in JupyterLab.
lab:
	@$(PYTHON) start.py

# Present a lesson with its widgets live: `make lecture LESSON=4`, or choose from a list.
lecture: .venv/has-publish
	$(BIN)/python -m tools.publish.lecture $(LESSON)

slides handouts: .venv/has-publish
	rm -rf build/$@
	$(BIN)/python -m tools.publish.$@

# PYODIDE=FOLDER hosts Pyodide with the site, and HOMEWORK=COURSE adds the released homework.
site: .venv/has-publish
	rm -rf build/site
	$(BIN)/python -m tools.publish.site $(if $(PYODIDE),--pyodide "$(PYODIDE)") $(if $(HOMEWORK),--homework "$(HOMEWORK)")

test: lint unit lessons
	@echo "The quick checks passed. make test-all adds the slow ones."

# With PYODIDE=FOLDER, the tests include those of the course in a browser.
test-all: test slow
	@$(BIN)/python -c 'from tools.browser import NO_CHROMIUM, find_chromium; print("$(if $(PYODIDE),All checks passed.,The checks that ran passed.)" if find_chromium() else f"THE BROWSER TESTS WERE SKIPPED; the rest passed. {NO_CHROMIUM}.")'
	@$(if $(PYODIDE),,echo "THE PYODIDE TESTS WERE SKIPPED. To run them: make build/pyodide test-all PYODIDE=build/pyodide")

build/pyodide: tools/publish/live/pins.json constraints.txt | .venv/has-dev
	rm -rf $@ $@.part
	$(BIN)/python -m tools.assemble_pyodide $@.part
	mv $@.part $@

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Two processes fill two cores, so threads inside them would only get in each other's way.
unit slow lessons refresh: export OMP_NUM_THREADS = 1
unit slow lessons refresh: export OPENBLAS_NUM_THREADS = 1

unit: .venv/has-dev
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not slow"

slow: .venv/has-dev
	$(BIN)/python -m pytest -n 2 --dist loadfile -m slow

# Whether a progress bar appears depends on the machine's speed, so no stored output has one.
lessons: .venv/has-dev
	TQDM_DISABLE=1 $(BIN)/python $(NBVAL)

# Store the lessons' outputs, and write docs/measures.md and docs/api.md.
refresh: .venv/has-dev
	$(BIN)/python tools/refresh.py
	$(BIN)/python -m tools.publish.measures
	$(BIN)/python -m tools.publish.api

bench: .venv/has-dev .venv/has-bench
	$(BIN)/python -m benchmarks

# Check the lessons in a new environment made from environment.yml, in .conda.
MICROMAMBA ?= micromamba
conda:
	rm -rf .conda
	$(MICROMAMBA) create --yes --quiet --prefix "$(CURDIR)/.conda" --file environment.yml
	$(MICROMAMBA) install --yes --quiet --prefix "$(CURDIR)/.conda" --override-channels -c conda-forge nbval pytest-xdist
	TQDM_DISABLE=1 $(MICROMAMBA) run --prefix "$(CURDIR)/.conda" python $(NBVAL)

# An extra of pyproject.toml. start.py installs it again only if the pins or the folder have changed.
.venv/has-%: FORCE
	@$(PYTHON) start.py --install $*

FORCE:
