from bskywordle.models.storage.files import checked_model
from bskywordle.validation import checked_answers as check_answers

__all__ = ["check_answers", "checked_model"]
