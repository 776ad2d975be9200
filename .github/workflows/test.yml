# The unit tests and the lessons, on each system, with the oldest Python and the newest.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHON: ${{ startsWith(matrix.os, 'windows') && '.venv/Scripts/python' || '.venv/bin/python' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install, as a student does
        run: python start.py --install dev
      - name: Unit tests
        run: '"$PYTHON" -m pytest -n auto --dist loadfile -m "not slow and not browser"'
      - name: Lessons
        if: ${{ !cancelled() }}
        env:
          TQDM_DISABLE: 1
        run: '"$PYTHON" -m pytest --nbval --nbval-current-env -n auto --dist loadscope notebooks/[0-9]*.ipynb'
      - name: The README, a report and a homework
        if: ${{ !cancelled() }}
        run: '"$PYTHON" tools/trials/first_week.py'
