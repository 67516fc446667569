# Empty means the first Python here that works.
PYTHON ?=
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
	@sh make_venv.sh $(PYTHON)

.venv/installed: requirements.txt pyproject.toml package-lock.json | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --requirement requirements.txt --editable . \
		|| { echo "To try another Python: rm -r .venv && make run PYTHON=python3.13"; exit 1; }
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/uv pip install --python $(BIN)/python --requirement requirements-dev.txt
	touch $@
