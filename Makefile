# Needs only make and Python 3.11 or later. Choose the interpreter with `make book PYTHON=python3.13`.
PYTHON ?= python3
BIN := .venv/bin
UV := $(if $(shell command -v uv),uv,.uv/bin/uv)

# Without cached bytecode, every notebook would spend seconds compiling its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book pdf test test-slow lint bench faults lab setup lock

book: .venv/package
	$(BIN)/wpcore build

pdf: .venv/package
	$(BIN)/wpcore build --pdf

# With two workers on two cores, BLAS's own threads would only spin.
test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal

test-slow: setup
	$(BIN)/pytest -n 2 --dist loadscope -m slow tests
	$(BIN)/pytest -n 2 --dist loadscope --nbval-lax --nbval-current-env notebooks

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: setup
	$(BIN)/python -m benchmarks

faults: setup
	$(BIN)/python -m tests.faults

lab: setup
	$(BIN)/jupyter lab notebooks

setup: .venv/tools

# JupyterLab and the tools for testing are large, and the book needs none of them.
.venv/tools: .venv/package
	$(UV) pip install --quiet --python .venv --requirement requirements.txt
	touch $@

# Every path in .venv is relative, so that a copied or moved checkout uses its own files.
.venv/package: pyproject.toml requirements.txt .venv/relocatable | $(filter .uv/%,$(UV))
	$(UV) pip install --quiet --python .venv --constraint requirements.txt --editable .
	for link in .venv/lib/*/site-packages/*wpcore.pth; do rm $$link; echo ../../../.. > $$link; done
	touch $@

.venv/relocatable: | $(filter .uv/%,$(UV))
	rm -rf .venv
	$(UV) venv --quiet --relocatable --python "$(PYTHON)" .venv
	touch $@

.uv/bin/uv:
	"$(PYTHON)" -m venv .uv
	.uv/bin/python -m pip install --quiet uv

lock: | $(filter .uv/%,$(UV))
	$(UV) pip compile --quiet --universal --all-extras --python-version 3.11 --no-header \
		--no-annotate pyproject.toml --output-file requirements.txt
