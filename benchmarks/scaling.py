"""What ten times the text costs a whole `verify` process: python -m benchmarks.scaling"""

import tempfile
from pathlib import Path

import docx

from benchmarks.measuring import SAMEHAND, cost_of, print_table
from training.data import data_folder


def main() -> None:
    novels = sorted(data_folder().glob("authors/en-novels-*/*/*.txt"))
    words = " ".join(path.read_text("utf-8") for path in novels[1:]).split()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for size in (5_000, 50_000, 500_000):
            paragraphs = [" ".join(words[start : start + 100]) for start in range(0, size, 100)]
            Path(folder, "long.txt").write_text("\n\n".join(paragraphs), "utf-8")
            document = docx.Document()
            for paragraph in paragraphs:
                document.add_paragraph(paragraph)
            document.save(f"{folder}/long.docx")
            costs = [
                cost_of(*SAMEHAND, "verify", f"{folder}/long.{kind}", novels[0], "--jobs", 1)
                for kind in ("txt", "docx")
            ]
            rows.append([f"{size:,}", *(f"{cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in costs)])
    print_table(["questioned words", ".txt", ".docx"], rows)


if __name__ == "__main__":
    main()
