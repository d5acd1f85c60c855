"""The instructor uploads a file that is refused, says what it means, and imports it."""

from playwright.sync_api import expect

from tests.support.browser import press
from tests.support.server import Server

PRICES = "Item,Shop price,Web price,Status,Shelf\nЧашка,9,8,active,B2\nCap,5,4,draft,C1\n"


def choose(room, label, option):
    room.get_by_role("combobox", name=label, exact=True).fill(option)
    room.get_by_role("option", name=option, exact=True).click()


def test_columns_and_the_encoding_are_chosen_in_the_preview(tmp_path, visit):
    with Server(tmp_path) as server:
        room = visit(server.link)
        room.get_by_role("link", name="Room").click()
        room.locator(".st-key-room_section").get_by_text("Catalog").click()
        file = {"name": "list.csv", "mimeType": "text/csv", "buffer": PRICES.encode("cp1251")}
        room.locator("input[type=file]").set_input_files(file)
        expect(room.get_by_text("could both be the price")).to_be_visible()

        choose(room, "price", "Web price")
        press(room, "Read again")
        expect(room.locator(".preview")).to_contain_text("$8.00")
        expect(room.get_by_text("Read as cp1252")).to_be_visible()
        expect(room.get_by_text("Columns that are not read: Shop price, Shelf")).to_be_visible()
        expect(room.locator(".rows")).to_contain_text("Rows left out: 1")

        choose(room, "Encoding", "cp1251")
        press(room, "Read again")
        expect(room.locator(".preview")).to_contain_text("Чашка")
        expect(room.locator("code", has_text="encoding: cp1251")).to_contain_text(
            "price: Web price"
        )
        press(room, "Import")
        expect(room.get_by_text("On sale: 1 products from list.csv")).to_be_visible()
        assert "Traceback" not in server.output
