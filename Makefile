# `make demo` and `make test` make .venv and install what they lack.

PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
export OPENBLAS_NUM_THREADS := 1

EXAMPLES := double_eight walk heartbeat motor tones
OPTIONS_double_eight := --network rings --bits 12 --tolerance 1.5%
OPTIONS_walk := --bits 10 --samples 100 --clocks-per-sample 8192
OPTIONS_heartbeat := --periodic --bits 12
OPTIONS_motor := --bits 12 --tolerance 0.2%
OPTIONS_tones := --bits 12 --tolerance 0.2% --once
# The folder of a Verilator that cocotb can use, 5.036 or later. Debian 12's serves only for lint.
VERILATOR ?= .venv/verilator/bin
CASES ?= bench/cases.tsv

.PHONY: demo test test-slow lint sim rtl bench bench-check package-check mutate soak icarus test-tools clean

demo: .venv/product icarus
	$(BIN)/oschw build examples/double_eight.csv $(OPTIONS_double_eight)
	$(BIN)/oschw build examples/walk.csv $(OPTIONS_walk)

test: .venv/dev test-tools
	$(BIN)/pytest -q -n auto

test-slow: .venv/dev test-tools $(VERILATOR)/verilator
	OSCHW_TEST_VERILATOR=$(abspath $(VERILATOR)) $(BIN)/pytest -q -n auto -m slow

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

sim: .venv/product icarus
	$(MAKE) -C sim SIM=icarus

# Fit the examples again, and keep each network with its core.
rtl: $(EXAMPLES:%=rtl-%)
	$(BIN)/python examples/draw_double_eight.py
rtl-%: .venv/product icarus
	$(BIN)/oschw build examples/$*.csv $(OPTIONS_$*)
	mkdir -p rtl/$*
	cp build/$*/network.json build/$*/$*.v rtl/$*/

bench: .venv/dev icarus
	$(BIN)/python -m bench.size $(CASES)

mutate: .venv/dev icarus
	$(BIN)/python -m bench.mutate

soak: .venv/dev test-tools
	$(BIN)/python -m bench.soak

bench-check: .venv/dev icarus
	$(BIN)/python -m bench.growth

package-check: .venv/product icarus
	scripts/check-package

icarus:
	@scripts/need iverilog

test-tools:
	@scripts/need iverilog verilator ghdl chromium chromedriver

$(BIN)/pip:
	$(PYTHON) -m venv .venv || { scripts/need venv && $(PYTHON) -m venv .venv; }

.venv/product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m find_libpython >/dev/null || scripts/need libpython
	@touch $@

.venv/dev: .venv/product
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@

.venv/verilator/bin/verilator: | $(BIN)/pip
	@scripts/need g++
	micromamba create --yes --quiet --prefix $(CURDIR)/.venv/verilator --channel conda-forge 'verilator>=5.036'

clean:
	rm -rf build dist sim/sim_build
