"""The limits of a shop file, and the errors for a file or a row that is refused."""

MAX_BYTES = 100 * 2**20
MAX_PRODUCTS = 200_000
MAX_ROWS = 1_000_000
MAX_CELLS = 30_000_000
MAX_CELL = 250_000
MAX_COLUMNS = 2_000
MAX_VARIANTS = 1_000_000
MAX_VARIANTS_OF_ONE = 2_048
MAX_NAME = 500
MAX_DESCRIPTION = 10_000
MAX_HTML_TAGS = 20_000
MAX_ADDRESS = 2_000


class FileFault(Exception):
    """The whole file cannot be read."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line

    def message(self, file_name: str) -> str:
        return f"{file_name}, line {self.line}: {self}" if self.line else f"{file_name}: {self}"


class RowFault(Exception):
    """One row cannot be used. The others still can."""


class NotForSale(Exception):
    """The row is valid, but the shop does not sell it: a draft, say."""


def quote(value: str) -> str:
    """A cell as a message quotes it."""
    return f'"{value[:60]}..."' if len(value) > 60 else f'"{value}"'


def how_to_map(column: str) -> str:
    key = column.replace(" ", "_")
    return (
        f"Name the column under catalog.columns.{key} in policy.yaml or in the upload's preview,"
        " or list one that does not count under catalog.ignore."
    )
