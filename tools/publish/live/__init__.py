"""The course running in the reader's browser: JupyterLite, Pyodide and the real courselib."""
