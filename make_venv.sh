#!/bin/sh
# Makes .venv with the first Python that can run chartadate, of those named or else of the usual.
# One for which every library comes ready-built is preferred to one that must compile some.
set -eu
[ $# -gt 0 ] || set -- python3 python3.14 python3.13 python3.12 python3.11 python

check='
import sys
if sys.version_info < (3, 11):
    sys.exit("it is older than 3.11")
try:
    import ensurepip, sqlite3
except ImportError as error:
    sys.exit("it lacks the module " + error.name)
if sqlite3.sqlite_version_info < (3, 37):
    sys.exit("its SQLite is " + sqlite3.sqlite_version)
'

create() {
    "$1" -m venv --clear .venv
    .venv/bin/python -m pip install --quiet --disable-pip-version-check uv
}

# `make` would take a half-made environment for a whole one.
trap '[ $? -eq 0 ] || rm -f .venv/bin/uv' EXIT
trap 'exit 1' INT TERM

compiling=
for python in "$@"; do
    command -v "$python" >/dev/null || continue
    if reason=$("$python" -c "$check" 2>&1); then
        create "$python"
        if reason=$(.venv/bin/uv pip install --python .venv/bin/python --dry-run --quiet \
            --only-binary :all: --requirement requirements.txt 2>&1); then
            echo "Using $python."
            exit
        fi
        compiling=${compiling:-$python}
    fi
    echo "Passing over $python: $(echo "$reason" | head -n 2)" >&2
done

if [ -n "$compiling" ] && "${CC:-cc}" --version >/dev/null 2>&1; then
    echo "Using $compiling after all, and compiling what does not come ready-built."
    create "$compiling"
    exit
fi
cat >&2 <<END
chartadate needs Python 3.11 to 3.14, with SQLite 3.37 or later and its venv module (on Debian,
python3-venv). Install one, from python.org for example, or name one: make run PYTHON=/path/to/python
A newer Python, an Intel Mac, or macOS before 26 also needs a C compiler: xcode-select --install
END
exit 1
