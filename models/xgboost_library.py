from bskywordle.models.methods import usable_method

__all__ = ["usable_method"]
