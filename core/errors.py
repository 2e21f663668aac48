"""The errors whose messages users see: one plain sentence with the cause and the way out."""


class SlopewiseError(Exception):
    """Its message is shown as it stands, as literal text. The command line also names `option`, the way out there."""

    def __init__(self, message: str = "", option: str = "") -> None:
        super().__init__(message)
        self.option = option


class FileError(SlopewiseError):
    """A file cannot be read as a table."""


class SpecError(SlopewiseError):
    """A setting is invalid, or does not suit the table."""


class UnansweredError(SpecError):
    """Nothing is wrong, but only the user can give the next setting."""


class LimitError(SlopewiseError):
    """The input is past a stated limit."""


class StoreError(SlopewiseError):
    """Shared data cannot be stored or fetched."""


class ClusterError(SlopewiseError):
    """A Dask cluster cannot be reached, or cannot do its work."""
