"""`jeolai serve` and `jeolai link`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from jeolai_core.app.commands import new_link
from jeolai_core.base.settings import Settings, read_settings, shipped

USUAL_PORT = 8501
CatalogFile = Annotated[Path | None, Option(help="A catalog to use in place of catalog.csv.")]
PromotionsFile = Annotated[Path | None, Option(help="A file to use in place of promotions.csv.")]


def serve(
    host: Annotated[str, Option(help="127.0.0.1 keeps it to this machine.")] = "0.0.0.0",
    port: Annotated[
        int | None, Option(min=0, max=65535, envvar="PORT", help="8501, or the next free one.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the instructor's link.")] = True,
    catalog: CatalogFile = None,
    promotions: PromotionsFile = None,
    public_url: Annotated[str | None, Option(help="The address of a tunnel or proxy.")] = None,
    room_code: Annotated[
        str | None,
        Option(help="Needed to join, or `off`. Made for you unless only this machine can join."),
    ] = None,
    api_only: Annotated[bool, Option("--api-only", help="Leave the pages out.")] = False,
) -> None:
    """Serve the pages and the HTTP API."""
    settings = read_settings(
        catalog=catalog, promotions=promotions, public_url=public_url, room_code=room_code
    )
    if api_only:
        from jeolai.web.api_only import serve_api

        serve_api(settings, host, USUAL_PORT if port is None else port)
    else:
        _serve_pages(settings, host, port, browser)


def _serve_pages(settings: Settings, host: str, port: int | None, browser: bool) -> None:
    # Streamlit takes a second to import, and the other commands do not need it.
    import streamlit as st

    from jeolai.ui.navigation import show_page
    from jeolai.web.server import hosting

    theme = tomllib.loads(shipped(".streamlit/config.toml").read_text(encoding="utf-8"))
    config = dict(_dotted(theme)) | {"server.address": host}
    if port is not None:
        config["server.port"] = port
    st.App(show_page, **hosting(settings, browser)).run(config=config)


def link() -> None:
    """Print a new single-use link that signs a browser in as the instructor."""
    from jeolai.web.banner import link_to

    print(link_to(*new_link(read_settings())))


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
