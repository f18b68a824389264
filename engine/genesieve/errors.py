"""The one error that users are meant to see."""

from collections.abc import Sequence


class InputError(ValueError):
    """A refusal of a file or a setting, in one sentence: the cause, and the remedy.

    Where an option would settle it, `option` names that field and `choices` lists its candidates,
    so that the page can ask and the command can name the flag.
    """

    def __init__(self, message: str, option: str | None = None, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = list(choices)
