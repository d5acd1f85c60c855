"""The text that is kept of a cell's HTML."""

import pytest

from jeolai_core.shop.importers.html_text import without_html

TEXTS = {
    "<P>D<b>ry</b> &amp;</P><p>warm<br/>wool</p>": "Dry & warm wool",
    '<a title="a > b" href=x>Boot</a>': "Boot",
    "<!-- <p>old</p> -->new<script>if (a<b) c()</script><style>p{}</style>": "new",
    "<![if !supportLists]>Word<![endif]> <![unknown]>list": "Word list",
    "R&copy shop, cut&notch &#233; &lt;b&gt; &": "R&copy shop, cut&notch é <b> &",
    "<b>Fits</b> S<M, under <5 kg": "Fits S<M, under <5 kg",
    "<b>Cut</b> short<!-- by a spreadsheet": "Cut short",
    "Cut short<style>p {": "Cut short",
}


@pytest.mark.parametrize("cell", TEXTS)
def test_text(cell):
    assert without_html(cell) == TEXTS[cell]


def test_only_the_first_20_000_tags_are_read():
    assert without_html("<br>" * 20_000 + "read<br>left out") == "read"
