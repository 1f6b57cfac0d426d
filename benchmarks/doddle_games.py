"""Doddle's side of `benchmarks.play`, run as a script by an interpreter that has Doddle.

It reads the answers to play from standard input and prints its figures as JSON.
"""

import json
import sys
import time

from doddle import Doddle


def main() -> None:
    answers = sys.stdin.read().split()
    solver = Doddle(solver_type="entropy")
    solver(answer=answers[0], guess="salet")  # Its loops compile on first use.
    start = time.perf_counter()
    lengths = [len(solver(answer=answer, guess="salet").rows) for answer in answers]
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "mean_guesses": sum(lengths) / len(lengths)}))


if __name__ == "__main__":
    main()
