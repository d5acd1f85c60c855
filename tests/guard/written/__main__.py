import sys
from collections import Counter

from tests.guard.written import HERE, LUMA, SCENES, Bench, lines

with Bench() as bench:
    for name in sys.argv[1:] or sorted(path.name for path in HERE.glob("*.txt")):
        tried, wrong = Counter(), Counter()
        for scene, is_fine, text in lines(name):
            if scene == "luma" and not LUMA.exists():
                continue
            kind = (
                "replies" if scene in SCENES else scene,
                "stopped" if is_fine else "let through",
            )
            tried[kind] += 1
            if bench.lets_through(scene, text) != is_fine:
                wrong[kind] += 1
                print(f"  {scene} {'+' if is_fine else '-'} {text!r}")
        for kind in tried:
            print(f"{name}: {kind[0]} wrongly {kind[1]}: {wrong[kind]} of {tried[kind]}")
