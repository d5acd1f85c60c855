import pytest

from jeolai_core.base.errors import SetupError
from tests.shop.importers.readings import ids, lines, offers

FIELDS = (
    "<g:shipping><g:price>4 EUR</g:price></g:shipping><g:id>J-1</g:id><title>Чай &amp; jam</title>"
    "<g:price>9.50 EUR</g:price><g:availability>out_of_stock</g:availability>"
    "<g:image_link> https://x.example/j.png </g:image_link>"
)
RSS = f"""
<rss><channel><title>Shop</title>
<item>{FIELDS}<link>https://x.example/j</link><description><![CDATA[<b>Sweet</b>]]></description>
</item>
<item><g:id>K</g:id><g:title>Kettle</g:title></item></channel></rss>"""
ATOM = f"""<?xml version="1.0" encoding="windows-1251"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0">
<entry><id>tag:1</id>{FIELDS}<link rel="self" href="https://x.example/feed"/>
<link href="https://x.example/j"/><summary type="xhtml"><div>Sweet</div></summary></entry>
<entry><g:id>K</g:id><title>Kettle</title></entry></feed>"""


@pytest.mark.parametrize("content", [RSS, ATOM, ATOM.encode("cp1251"), ATOM.encode("utf-16")])
def test_rss_and_atom(read, content):
    found = read(content)
    (jam,) = found.products
    assert (jam.name, jam.description, ids(jam)) == ("Чай & jam", "Sweet", ["J-1"])
    assert (offers(jam), found.currency) == ([(None, None, 950, 0)], "EUR")
    assert (jam.image, jam.url) == ("https://x.example/j.png", "https://x.example/j")
    assert (lines(found.problems), found.ignored_columns) == ([5], ["shipping"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "b">]><rss>&a;</rss>', "declares XML entities"),
        ("<rss>" + "<a>" * 60, "more than 50 levels"),
        ("<rss><item>" + "".join(f"<f{n}/>" for n in range(2001)), "more than 2,000 fields"),
        ("<rss>" + "<" * 10_000_000, "more than 10,000,000 XML tags"),
        ("\n<rss>\n<item><title>R & D</title>", "line 3: the XML is broken"),
        ("<rss><channel/></rss>", "not a product feed"),
    ],
    ids=range(6),
)
def test_what_is_no_sound_feed_is_refused(read, content, message):
    with pytest.raises(SetupError, match=message):
        read(content)
