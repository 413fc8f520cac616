PYTHON ?= python3
VENV ?= .venv
PYTEST_ARGS ?=
TEST_WORKERS ?= auto
FAULTS_ARGS ?=
FUZZ_ARGS ?=
BENCH_ARGS ?=

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
# Many images set PYTHONDONTWRITEBYTECODE, and then each of pytest's processes compiles every test anew.
PYTEST_WITH_PLUGINS := PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -n $(TEST_WORKERS)
# Only the clients' tests use schemathesis, which is slow to load.
PYTEST := $(PYTEST_WITH_PLUGINS) -p no:schemathesis
CHECK_PYTHON := $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	echo "Python 3.11 or later is needed, which $(PYTHON) is not. Name one, as in PYTHON=python3.12" >&2; exit 1; }

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help run test test-slow test-clients test-setups faults fuzz bench lint lint-js format openapi constraints

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{ printf "make %-13s %s\n", $$1, $$2 }'

run: $(VENV)/.run ## Serve, on REDIS_URL or else a private Redis, and print a test key and a link to play
	@BLACKJACK_PRINT_KEY=$${BLACKJACK_PRINT_KEY:-true} BLACKJACK_DEMO=$${BLACKJACK_DEMO:-true} \
		BLACKJACK_OUTBOUND_ALLOW=$${BLACKJACK_OUTBOUND_ALLOW-127.0.0.0/8,::1} \
		exec $(BIN)/blackjack serve --exit-with-parent

test: $(VENV)/.dev ## Run the quick tests on every core, or on TEST_WORKERS processes; PYTEST_ARGS goes to pytest
	$(PYTEST) -m 'not slow' $(PYTEST_ARGS)

test-slow: $(VENV)/.dev ## Run the tests that `make test` leaves out: failovers, network splits and long runs
	$(PYTEST) -m slow $(PYTEST_ARGS)

test-clients: $(VENV)/.clients ## Test the browser table, generated clients and the wheel; needs Node.js, Chromium and Firefox
	$(PYTEST_WITH_PLUGINS) tests/clients --dist=loadgroup $(PYTEST_ARGS)

test-setups: $(VENV)/.dev ## Run the API's tests on Sentinel, on Cluster, and under the least ACL
	$(PYTEST) tests/http tests/tables tests/books tests/wallets --redis=sentinel $(PYTEST_ARGS)
	$(PYTEST) tests/http tests/tables tests/books tests/wallets --redis=cluster $(PYTEST_ARGS)
	$(PYTEST) tests/http tests/tables tests/books tests/wallets --redis=acl $(PYTEST_ARGS)

faults: $(VENV)/.dev ## Play through over 500 crashes, failovers, network splits and rebuilds, in about 50 minutes; FAULTS_ARGS narrows it
	$(BIN)/python -m tests.faults $(FAULTS_ARGS)

fuzz: $(VENV)/.fuzz ## Fuzz each parser for five minutes; FUZZ_ARGS names some of them
	$(BIN)/python -m tests.fuzz $(FUZZ_ARGS)

bench: $(VENV)/.dev ## Measure speed and memory, in over an hour; BENCH_ARGS names some parts
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m bench $(BENCH_ARGS)

lint: $(VENV)/.dev ## Check style, types and the import layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: ## Check the pages' JavaScript; needs Node.js
	npx --yes @biomejs/biome@2.6.11 lint --error-on-warnings

format: $(VENV)/.dev ## Fix what ruff can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

openapi: $(VENV)/.run ## Write openapi.yaml from the schemas
	$(BIN)/python -m blackjack.web.openapi > openapi.yaml.new || { rm -f openapi.yaml.new; exit 1; }
	mv openapi.yaml.new openapi.yaml

constraints: ## Pin the newest releases that pyproject.toml allows; then run the tests
	@$(CHECK_PYTHON)
	@set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	$(PYTHON) -m venv "$$work"; \
	"$$work/bin/python" -m pip --disable-pip-version-check install --quiet --editable '.[local,dev,clients,fuzz]'; \
	echo '# The releases that the tests ran on. Written by `make constraints`.' > "$$work/pins"; \
	"$$work/bin/python" -m pip freeze --exclude-editable >> "$$work/pins"; \
	cp "$$work/pins" constraints.txt

# pip comes last in a new environment, so one that was interrupted is made again.
$(BIN)/pip:
	@$(CHECK_PYTHON)
	@echo "Making an environment in $(VENV)"
	@$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the service"
	@$(PIP) install --quiet --constraint constraints.txt --editable '.[local]'
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the service and its test tools"
	@$(PIP) install --quiet --constraint constraints.txt --editable '.[local,dev]'
	@touch $@ $(VENV)/.run

$(VENV)/.fuzz: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the service, its test tools and the fuzzer"
	@$(PIP) install --quiet --constraint constraints.txt --editable '.[local,dev,fuzz]'
	@touch $@ $(VENV)/.dev $(VENV)/.run

$(VENV)/.clients: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the service and the tools that test its clients"
	@$(PIP) install --quiet --constraint constraints.txt --editable '.[local,dev,clients]'
	@touch $@ $(VENV)/.dev $(VENV)/.run
