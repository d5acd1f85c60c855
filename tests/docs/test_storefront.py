"""The storefront page, followed as it is written, with the example shop on a loopback port."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support import ROOT
from tests.support.browser import ask, chromium, open_page, press, send
from tests.support.manual import example
from tests.support.server import INSTRUCTOR_TOKEN, Server, environment

pytestmark = pytest.mark.service
FOLDER = "examples/storefront"


class ExampleShop:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [sys.executable, ROOT / FOLDER / "shop.py", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(httpx2.ConnectError):
                return self.orders("nobody")
            time.sleep(0.1)
        raise RuntimeError("The example shop did not start.")

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def orders(self, customer):
        return httpx2.get(f"{self.url}/orders", params={"customer": customer}).json()


@pytest.fixture
def shop():
    shop = ExampleShop()
    shop.start()
    yield shop
    shop.stop()


@pytest.fixture
def server(tmp_path, shop):
    shutil.copytree(ROOT / FOLDER, tmp_path / FOLDER)
    export = tmp_path / FOLDER / "products_export.csv"
    export.write_text(export.read_text().replace("http://127.0.0.1:8600", shop.url))
    with Server(tmp_path, JEOLAI_TOOLS=f"{FOLDER}/tools.py", SHOP_URL=shop.url) as server:
        yield server


def put_on_sale(server, remark=""):
    export = (server.home / FOLDER / "products_export.csv").read_text()
    export = export.replace("A steel loop", f"{remark} A steel loop")
    server.instructor.put("/catalog", content=export).raise_for_status()


def test_a_shopify_export_becomes_an_order_with_the_right_variant_id(server, shop):
    def here(text):
        text = text.replace("http://127.0.0.1:8501", server.url)
        return text.replace("http://127.0.0.1:8600", shop.url)

    script = [sys.executable, "-c", here(example("storefront.md", "python"))]
    variables = environment(server.home, JEOLAI_INSTRUCTOR_TOKEN=INSTRUCTOR_TOKEN)
    printed = subprocess.check_output(script, cwd=server.home, env=variables, text=True)
    assert printed == here(example("storefront.md", "text"))

    httpx2.get(shop.orders("sam")[0]["pay_at"])
    asked = {"session_id": "tour", "message": "Has order 1001 shipped?"}
    assert "**1001** is paid and shipped" in server.client.post("/chat", json=asked).json()["reply"]


def test_the_cart_outlasts_a_shop_that_refuses_or_is_down(server, shop):
    def check_out_with(quantity):
        line = {"action": "set", "product": "APRON-M", "quantity": quantity}
        cart = server.client.post(f"/cart/{session}", json=line).json()
        response = server.client.post(f"/checkout/{session}")
        assert response.is_success or server.client.get(f"/cart/{session}").json() == cart
        return response

    put_on_sale(server)
    server.instructor.patch("/products", json={"variants": [{"id": "APRON-M", "stock": 9}]})
    session = server.client.post("/sessions", json={"actor_id": "sam"}).json()["session_id"]
    refusal = check_out_with(4)
    assert refusal.status_code == 409 and "Too few of APRON-M" in refusal.text
    shop.stop()
    assert "cannot take orders just now" in check_out_with(3).text
    shop.start()
    assert check_out_with(3).json()["order"]["shop_order_id"] == "1001"
    assert [each["lines"] for each in shop.orders("sam")] == [
        [{"variant": "APRON-M", "quantity": 3}]
    ]


@pytest.mark.browser
def test_an_open_page_shows_the_new_pictures_and_the_link_and_loads_no_other_image(server, shop):
    with chromium() as browser:
        page, fetched = open_page(browser, server.url), []
        page.on("response", lambda response: fetched.append(response.url))
        ask(page, "Show me tents")
        put_on_sale(server, f"![x]({shop.url}/pictures/leak) &lt;img src={shop.url}/pictures/leak>")
        send(page, "Show me aprons")
        picture = page.locator(f".card img[src^='{shop.url}']")
        expect(picture).not_to_have_js_property("naturalWidth", 0)

        expect(ask(page, "Tell me about the trimming tool")).to_contain_text("/pictures/leak")
        ask(page, "Add the trimming tool")
        press(page, "Check out")
        link = page.locator(".said.order a")
        expect(link).to_have_attribute("href", f"{shop.url}/pay/1001")
        expect(link).to_have_attribute("target", "_blank")
        assert not any("leak" in url for url in fetched)
    policy = httpx2.get(server.url, headers={"Accept": "text/html"}).headers[
        "Content-Security-Policy"
    ]
    assert policy.startswith(f"img-src 'self' data: blob: {shop.url};")
