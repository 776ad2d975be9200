# Publishes the site on GitHub Pages, when started by hand. docs/site.md has the steps.
name: Publish the site

on:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Fetch Pyodide from its makers
        run: |
          python start.py --install publish
          version=$(.venv/bin/python -c 'from tools.publish.live.pins import VERSION; print(VERSION)')
          curl -fL "https://github.com/pyodide/pyodide/releases/download/$version/pyodide-$version.tar.bz2" |
            tar -xj -C "$RUNNER_TEMP"
      - run: make site PYODIDE="$RUNNER_TEMP/pyodide"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site
      - id: deploy
        uses: actions/deploy-pages@v5
