"""`--help`, and a first run with nothing cached or compiled: `python -m benchmarks.startup`."""

import tempfile

from benchmarks.measure import median_seconds, report, run_command


def main() -> None:
    report("--help", median_seconds(lambda: run_command("--help")), 0.4, "s")
    with tempfile.TemporaryDirectory() as folder:
        empty = dict.fromkeys(("BSKYWORDLE_HOME", "BSKYWORDLE_CACHE", "NUMBA_CACHE_DIR"), folder)
        seconds, _ = run_command("demo", env=empty)
    report("first run of demo", seconds, 60, "s")


if __name__ == "__main__":
    main()
