"""Generates students.csv and new-students.csv. They describe no real people."""

import csv
import random
from pathlib import Path

COLUMNS = ["id", "group", "maths", "physics", "writing", "attendance", "project", "excellent"]


def student(number: int, rng: random.Random) -> list[str | int]:
    ability = rng.gauss(0, 1)
    maths, physics, writing = (
        min(100, round(68 + 8 * ability + rng.gauss(0, spread))) for spread in (8, 9, 10)
    )
    attendance = min(100, round(rng.gauss(88, 7)))
    project = rng.random() < 0.4
    merit = 0.5 * maths + 0.3 * physics + 0.2 * writing + 0.2 * attendance + 5 * project
    missed_physics = rng.random() < 0.04
    return [
        f"S{number:03}",
        rng.choice("ABC"),
        maths,
        "" if missed_physics else physics,
        writing,
        attendance,
        "yes" if project else "no",
        "yes" if merit + rng.gauss(0, 1.5) > 93 else "no",
    ]


def main() -> None:
    rng = random.Random(0)
    rows = [COLUMNS, *(student(number, rng) for number in range(1, 209))]
    tables = {
        "students.csv": rows[:201],
        "new-students.csv": [row[:-1] for row in rows[:1] + rows[201:]],
    }
    for name, table in tables.items():
        with Path(__file__).with_name(name).open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(table)


if __name__ == "__main__":
    main()
