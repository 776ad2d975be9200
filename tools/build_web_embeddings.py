"""Build data/web_embeddings.csv: a sentence embedding of each page of the web collection.

It needs sentence-transformers, which the course does not install and which downloads the model.
"""

import argparse
from pathlib import Path

import pandas as pd
from sentence_transformers import SentenceTransformer

from courselib.datasets.bundle import DATA
from tools.build_web_collection import HTML, read_pages

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def build(html: Path, output: Path) -> None:
    pages = read_pages(html)
    texts = [" ".join(text.replace("¶", "").split()) for text in pages["text"]]
    model = SentenceTransformer(MODEL, device="cpu")
    vectors = model.encode(texts, normalize_embeddings=True)

    thousandths = pd.DataFrame(1000 * vectors, index=pages["document"]).round().astype(int)
    path = output / "web_embeddings.csv"
    thousandths.add_prefix("e").to_csv(path, encoding="utf-8", lineterminator="\n")
    too_long = sum(len(ids) > model.max_seq_length for ids in model.tokenizer(texts)["input_ids"])
    print(f"{len(texts)} vectors of {vectors.shape[1]} numbers are in {path}")
    print(f"The model read only the first {model.max_seq_length} tokens of {too_long} pages")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--html", type=Path, default=HTML)
    parser.add_argument("--output", type=Path, default=DATA)
    arguments = parser.parse_args()
    build(arguments.html, arguments.output)
