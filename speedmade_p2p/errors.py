"""The error that a user can do something about."""


class SpeedmadeError(Exception):
    """One line that names the cause and the next step.

    The English template and its values stay apart, so that a view can translate the template.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


class Refusal(SpeedmadeError):
    """An action does not fit the moment. Its sender is told, and the session goes on."""
