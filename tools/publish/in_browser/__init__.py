"""Python that runs in the reader's browser, where this package is named `in_browser`."""
