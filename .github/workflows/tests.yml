name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        packages: [".[qt,umap,dev]", ".[umap,dev] -r scripts/oldest.txt"]
        include:
          # The newest Python for which gensim has wheels, and the installers'.
          - {packages: ".[qt,umap,dev]", python: "3.13"}
          - {packages: ".[umap,dev] -r scripts/oldest.txt", python: "3.12"}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: sh scripts/system-packages.sh
      - run: python -m pip install --editable ${{ matrix.packages }}
      - run: python -m pytest -q -n auto
