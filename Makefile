PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint browser lock

run: .venv/installed
	$(BIN)/chartadate serve --open

test: lint browser
	$(BIN)/pytest --numprocesses auto

quick: lint
	$(BIN)/pytest --numprocesses auto -m "not slow"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The system's Chromium where there is one, else Playwright's own.
browser: .venv/installed-dev
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| echo "No Chromium, so the browser tests will be skipped. Install it with your" \
			"package manager, for example: sudo apt-get install chromium"

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" pyproject.toml --output-file requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" pyproject.toml --extra dev \
		--constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "chartadate needs Python 3.11 or later. Name one with: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: requirements.txt pyproject.toml package-lock.json | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/uv pip install --python $(BIN)/python --requirement requirements-dev.txt
	touch $@
