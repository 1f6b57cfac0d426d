"""Numbers as people read them, shared by the command line and the dashboard."""


def percent(probability: float | None) -> str:
    """A probability that never rounds to a certainty in either direction."""
    if probability is None:
        return "-"
    if probability > 0.999:
        return ">99.9%"
    return "<0.1%" if probability < 0.001 else f"{probability:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
