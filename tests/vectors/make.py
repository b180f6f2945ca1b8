"""Writes protocol/vectors: `python -m tests.vectors.make`. The same bytes come out of every run.

Each verdict, entry, reason and culprit is stated where its case is built. No auditor is asked.
"""

import json
from pathlib import Path

from tests.vectors import cheats, faults, house_rules, logs

FOLDER = Path(__file__).parents[2] / "protocol" / "vectors"


def build():
    """The bytes of every file, by its path below FOLDER."""
    made, index = {}, []
    for case in (*logs.cases(), *faults.cases(), *cheats.cases(), *house_rules.cases()):
        marks = [""] if len(case.contents) == 1 else ["--a", "--b"]
        names = [
            f"{case.name}{mark}.{'smproof' if data.startswith(b'speedmade proof') else 'smlog'}"
            for mark, data in zip(marks, case.contents, strict=True)
        ]
        proofs = [f"{case.name}--{number}.smproof" for number in range(len(case.proofs))]
        assert made.keys().isdisjoint(names + proofs), names
        made.update(zip(names + proofs, case.contents + case.proofs, strict=True))
        beside = {"proofs": proofs} if proofs else {}
        index.append({"files": names, **beside, "about": case.about, **case.expected})
    lines = ",\n".join(json.dumps(item, ensure_ascii=False) for item in index)
    return made | {"index.json": f"[\n{lines}\n]\n".encode()}


if __name__ == "__main__":
    for name, data in build().items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_bytes(data)
