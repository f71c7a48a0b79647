BIN = .venv/bin

.PHONY: setup demo test test-oldest test-windows check-install lint benchmark screenshots

setup: .venv/installed

.venv/installed: setup.py pyproject.toml .python-version scripts/environment.sh scripts/system-packages.sh
	sh scripts/system-packages.sh
	sh scripts/environment.sh
	$(BIN)/uv pip install --quiet --python .venv --editable '.[qt,umap,dev]'
	touch $@

demo: setup
	$(BIN)/python -m scripts.demo

test: setup
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4

test-oldest: setup
	$(BIN)/uv venv --quiet --clear --no-project --python 3.11 .venv-oldest
	$(BIN)/uv pip install --quiet --python .venv-oldest --editable '.[umap,dev]' -r scripts/oldest.txt
	.venv-oldest/bin/python -m pytest -q -n auto --maxprocesses 4

test-windows: setup
	bash scripts/windows.sh -m pytest -q -m "not web_view" -n auto --maxprocesses 4

check-install: setup
	$(BIN)/python -m scripts.check_install

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: setup
	$(BIN)/python -m benchmarks $(ONLY)

screenshots: setup
	$(BIN)/python -m scripts.screenshots
