# `make` sets up .venv and runs the replication on yeast. `make help` lists the rest.
PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN := .venv/bin
READY := .venv/.synced
DATASETS := $(basename $(notdir $(wildcard src/bimlc/datasets/catalogue/sets/*.yaml)))
STUDIES := replication sensitivity label-space extended standard image-features many-labels missing-labels
BENCHMARKS := overhead replication processor linear_svc autodiff solver growth large reading repeats text few_texts encoding promises suspects unknown assays ablation held_out more_rows rivals subjects subjects_encoded changeover many_labels
ONE_THREAD := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
# Containers often set it, and then each of a study's processes compiles its modules again.
unexport PYTHONDONTWRITEBYTECODE

.DEFAULT_GOAL := yeast
.PHONY: standard-small $(DATASETS) $(STUDIES) replicate pretrained test test-slurm lint regress reference benchmark help

$(READY): pyproject.toml uv.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet uv; }
	$(BIN)/uv sync --frozen --quiet --python $(BIN)/python
	touch $@

$(DATASETS) $(STUDIES) standard-small: $(READY)
	@$(BIN)/bimlc run $@

replicate: replication  ## Li & Guo's tables and figure; a study's or a data set's name works too

# The lock's PyTorch brings 3 GB of CUDA, so pip installs the one that TORCH names.
pretrained: $(READY)  ## add that extra to .venv, for images, --encoder and their tests
	$(BIN)/python -m pip install --quiet '$(TORCH)'
	$(BIN)/uv export --frozen --quiet --extra pretrained --group pretrained-oracle --prune torch \
	  --no-emit-project --output-file .venv/pretrained.txt
	$(BIN)/uv pip install --quiet --no-deps --python $(BIN)/python --requirement .venv/pretrained.txt

image-features corel5k-dinov2: pretrained

test: $(READY)  ## the tests
	$(ONE_THREAD) $(BIN)/pytest --quiet --numprocesses auto --dist worksteal

test-slurm: $(READY)  ## a small study on a one-node Slurm; needs root, slurm and munge
	$(BIN)/uv sync --frozen --quiet --extra slurm --python $(BIN)/python
	$(BIN)/pytest --quiet tests/slurm/test_slurm.py

lint: $(READY)  ## ruff and mypy
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

regress: yeast  ## check that the code still gives the reference results
	$(BIN)/python tools/regress.py $(GATE_OPTIONS)

reference: $(READY) $(if $(filter image-features,$(STUDIES)),pretrained)  ## update results/reference and the docs' tables; STUDIES=name does one
	$(BIN)/python tools/publish.py $(PUBLISH_OPTIONS) $(STUDIES)

benchmark: $(READY) $(if $(filter few_texts encoding subjects_encoded,$(BENCHMARKS)),pretrained)  ## measure speed and memory, and update the docs' figures; BENCHMARKS=name does one
	$(BIN)/uv sync --frozen --quiet --inexact --group benchmark --python $(BIN)/python
	for name in $(BENCHMARKS); do $(ONE_THREAD) $(BIN)/python benchmarks/$$name.py || exit; done

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1: \2/p' Makefile
