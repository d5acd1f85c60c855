"""Read a Markdown table row by row, so that each row can be checked as a sentence."""

import re


class Table:
    def __init__(self, currency: str) -> None:
        self._currency = currency
        self.header: list[str] = []
        """Empty outside a table."""

    def label_cells(self, text: str) -> str:
        """In a table only a heading says that a bare figure is a price or a stock count."""
        cells = text.split("|")
        if len(cells) == 1 or not self.header:
            self.header = [cell[:40].lower() for cell in cells] if len(cells) > 1 else []
            return text
        label = (cells[0].strip() or cells[1].strip()).lower()
        for index, (cell, column) in enumerate(zip(cells, self.header, strict=False)):
            if re.fullmatch(r"\d[\d.,]*", cell.strip()):
                heading = column + (label if label in ("price", "stock", "in stock") else "")
                if re.search("stock|left|availab|inventory", heading) and "size" not in heading:
                    cells[index] = f" {cell.strip()} in stock "
                elif re.search(r"price|cost|total(?! \w)", heading):
                    cells[index] = f" {self._currency} {cell.strip()} "
        return "|".join(cells)
