"""Build data/web_* from the HTML of Python's documentation (Debian's python3.11-doc).

A document is one section of the library reference, without its subsections, and its topic is the
chapter that it belongs to. The same HTML always gives the same files.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from bs4 import BeautifulSoup, Tag
from scipy.io import mmwrite

from courselib.datasets.bundle import DATA
from courselib.files.terms import count_terms, visible_text

CHAPTERS = ["numeric", "markup", "internet", "tk", "debug", "archiving"]
MIN_WORDS = 100
MIN_DOCUMENTS = 2  # a term of one document says nothing about which documents are alike
ADDRESS = "https://docs.python.org/3.11/library/"
HTML = Path("/usr/share/doc/python3.11/html")


def parse(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def pages_of(chapter: Path) -> list[str]:
    links = parse(chapter).select(".toctree-wrapper li.toctree-l1 > a")
    return list(dict.fromkeys(str(link["href"]).partition("#")[0] for link in links))


def heading(section: Tag) -> str:
    text = section.select("h1, h2, h3, h4, h5, h6")[0].get_text()
    return " ".join(text.replace("¶", "").split())


def sections_of(page: Path) -> Iterator[dict[str, str]]:
    sections = parse(page).select("section")
    module = heading(sections[0]).partition(" — ")[0]
    for section in sections:
        section.extract()  # so that no section holds the text of its subsections
    for section in sections:
        title = heading(section)
        yield {
            "document": title.replace(" — ", ": ")
            if section is sections[0]
            else f"{module}: {title}",
            "url": f"{ADDRESS}{page.name}#{section['id']}",
            "text": visible_text(str(section)),
        }


def read_pages(html: Path) -> pd.DataFrame:
    """A row for each document, with its topic, address and text."""
    library = html / "library"
    pages = pd.DataFrame(
        {**section, "topic": chapter}
        for chapter in CHAPTERS
        for page in pages_of(library / f"{chapter}.html")
        for section in sections_of(library / page)
        if len(section["text"].split()) >= MIN_WORDS
    )
    repeat = pages.groupby("document").cumcount()
    pages["document"] += [f" ({n + 1})" if n else "" for n in repeat]
    return pages


def build(html: Path, output: Path) -> None:
    pages = read_pages(html)
    counts, terms = count_terms(pages["text"], min_documents=MIN_DOCUMENTS)

    table = pages[["document", "topic", "url"]]
    table.to_csv(output / "web_pages.csv", index=False, encoding="utf-8", lineterminator="\n")
    (output / "web_terms.txt").write_bytes("".join(f"{term}\n" for term in terms).encode())
    with (output / "web_counts.mtx").open("wb") as file:
        mmwrite(file, counts, comment=" Rows: web_pages.csv. Columns: web_terms.txt.")
    print(f"{len(pages)} documents and {len(terms)} terms are in {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--html", type=Path, default=HTML)
    parser.add_argument("--output", type=Path, default=DATA)
    arguments = parser.parse_args()
    build(arguments.html, arguments.output)
