# Every target sets up $(VENV) by itself. PYTHON is used only to create it.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

PACKAGES = conformance containers engine inline src/rillmark
# Hundreds of tests start a command, which without bytecode would compile the package each time.
PYTEST = PYTHONDONTWRITEBYTECODE= "$(BIN)/python" -m pytest --numprocesses auto --dist loadfile --no-loadscope-reorder
COMPILED = "$(CURDIR)/.cache/compiled"
# The strict editable install is a tree of links to the source files, kept here.
LINKS = build/__editable__.rillmark-*
LIST_SOURCES = find $(PACKAGES) \( -name __pycache__ -o -name '.*' \) -prune -o -type f -print
# Where the links are hard ones, a file that git replaced leaves its old self behind, with one name.
LIST_STALE_LINKS = find $(LINKS) -name __pycache__ -prune -o -type f -links 1 -print

.PHONY: demo test lint wheel unpacked-wheel test-wheel conformance fuzz compare-cmark bench bench-terminal bench-load clean FORCE
.NOTPARALLEL:

demo: install-runtime
	@"$(BIN)/rillmark" demo

test: install-test
	$(PYTEST)

lint: install-lint
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy" -p rillmark

# The same source, compiled by mypyc. This needs a C compiler.
wheel: install-wheel
	rm -rf dist/compiled
	RILLMARK_COMPILE=1 "$(BIN)/python" -m build --no-isolation --outdir dist/compiled

# PYTHONPATH puts this copy ahead of the source.
unpacked-wheel: wheel
	rm -rf $(COMPILED)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --no-deps --target $(COMPILED) dist/compiled/*.whl
	PYTHONPATH=$(COMPILED) "$(BIN)/rillmark" --version | grep compiled

test-wheel: install-test unpacked-wheel
	PYTHONPATH=$(COMPILED) $(PYTEST)

conformance: install-test
	"$(BIN)/python" tests/spec_cache.py
	"$(BIN)/rillmark" conformance .cache/spec/commonmark.json
	"$(BIN)/rillmark" conformance --extensions-only .cache/spec/gfm.txt

# FUZZ holds the arguments of tests/fuzz/run.py, as in FUZZ="chat wire --seconds 60".
fuzz: install-fuzz
	PYTHONPATH=tests "$(BIN)/python" tests/fuzz/run.py $(FUZZ)

compare-cmark: install-test
	PYTHONPATH=tests "$(BIN)/python" tests/fuzz/compare.py commonmark 1000000
	PYTHONPATH=tests "$(BIN)/python" tests/fuzz/compare.py gfm 200000

# CORPUS is a JSON Lines file with a `text` field, or a folder of .md files.
bench: install-bench unpacked-wheel
	"$(BIN)/python" benchmarks/shipped.py --runs 5 --compiled $(COMPILED) $(if $(CORPUS),"$(CORPUS)")
	"$(BIN)/python" benchmarks/compare.py $(if $(CORPUS),"$(CORPUS)")
	"$(BIN)/python" benchmarks/keystroke.py $(if $(CORPUS),"$(CORPUS)")

bench-terminal: install-bench
	"$(BIN)/python" benchmarks/terminal.py $(if $(CORPUS),"$(CORPUS)")
	"$(BIN)/python" benchmarks/widget.py $(if $(CORPUS),"$(CORPUS)")

bench-load: install-web
	"$(BIN)/python" benchmarks/load.py $(if $(CORPUS),"$(CORPUS)")

clean:
	if [ -f "$(VENV)/pyvenv.cfg" ]; then rm -rf "$(VENV)"; fi
	rm -rf build dist *.egg-info .cache .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find $(PACKAGES) benchmarks examples tests -name __pycache__ -prune -exec rm -rf {} +

# install-EXTRA installs the project with that extra of pyproject.toml; install-runtime, with none.
# The state is noted twice because several environments may share the one tree of links.
install-%: FORCE
	@test -x "$(BIN)/pip" || { \
		$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
		"rillmark needs Python 3.11 or later, not %d.%d. " % sys.version_info[:2] \
		+ "Name a newer one, as in: make PYTHON=python3.12")' && $(PYTHON) -m venv "$(VENV)"; }
	@state=$$({ pwd -P; cat pyproject.toml; $(LIST_SOURCES) | LC_ALL=C sort; } | cksum); \
	noted=$$(cat build/linked "$(VENV)/.installed-$*" 2>/dev/null | grep -cx "$$state"); \
	if [ "$$noted" != 2 ] || [ -n "$$($(LIST_STALE_LINKS) 2>&1)" ]; then \
		echo "Installing rillmark ($*) into $(VENV)" >&2; \
		rm -f build/linked; \
		"$(BIN)/python" -m pip install --quiet --disable-pip-version-check \
			--editable ".$(if $(filter runtime,$*),,[$*])" --config-settings editable_mode=strict && \
		echo "$$state" | tee build/linked > "$(VENV)/.installed-$*"; \
	fi
