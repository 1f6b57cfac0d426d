"""Slow, plain versions of the rules, to check the fast code against."""

from collections import Counter, defaultdict

from bskywordle.game.rules import feedback


def hard_mode_allows(word, guess, pattern):
    tiles = list(zip(guess, pattern, strict=True))
    greens_kept = all(word[at] == letter for at, (letter, tile) in enumerate(tiles) if tile == "2")
    return greens_kept and not Counter(c for c, tile in tiles if tile != "0") - Counter(word)


def groups_of(guess, answers):
    groups = defaultdict(list)
    for answer in answers:
        groups[feedback(guess, answer)].append(answer)
    return groups
