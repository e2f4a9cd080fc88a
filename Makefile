PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-windows test-swiftshader drivers docs gallery goldens

demo: .venv/demo drivers
	$(BIN)/skyvale render -o valley.png
	@echo "Wrote valley.png"

test: .venv/test drivers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadfile

# These two need more of Debian's packages: see docs/other-machines.md.
test-windows test-swiftshader: export PATH := $(abspath $(BIN)):$(PATH)
test-windows: .venv/test
	scripts/machines/windows.sh

test-swiftshader: .venv/test
	scripts/machines/swiftshader.sh

docs:
	$(BIN)/python scripts/write_reference.py

gallery: .venv/demo drivers
	$(BIN)/python examples/gallery.py docs/gallery
	$(BIN)/python examples/gallery_of_lands.py docs/gallery
	$(BIN)/python examples/cabin.py docs/gallery
	$(BIN)/python examples/gallery_of_seasons.py docs/gallery
	$(BIN)/python examples/gallery_of_weather.py docs/gallery
	$(BIN)/skyvale render examples/storm.toml --size 400x225 --frames 120 --fps 8 --aa temporal -o docs/gallery/storm.webp

goldens: .venv/test drivers
	PYTHONPATH=. $(BIN)/python tests/gallery/goldens.py

drivers: .venv/demo
	@$(BIN)/skyvale info > /dev/null 2>&1 || sh scripts/install-mesa.sh

.venv/demo: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/test: .venv/demo
	$(BIN)/pip install --quiet --editable ".[all,dev]"
	@touch $@
