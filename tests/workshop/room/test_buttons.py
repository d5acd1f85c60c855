"""A click that reaches the server late, when the page has moved on."""

from streamlit.testing.v1 import AppTest

from jeolai.ui.page import once


def till(price, paid):
    from functools import partial

    import streamlit as st

    from jeolai.ui.page import once

    st.button("Pay", **once("pay", price[0], partial(paid.append, price[0])))


def test_a_click_on_an_older_drawing_does_not_act_on_the_new_one():
    price, paid = [10], []
    page = AppTest.from_function(till, args=(price, paid), default_timeout=60).run()
    old = page.button[0]
    price[0] = 90
    page.run()
    old.click().run()
    assert 90 not in paid
    page.run().button[0].click().run()
    assert paid[-1] == 90


def test_a_drawing_is_pressed_once_however_many_clicks_arrive_before_the_next():
    presses = []
    click = once("raise", 20, lambda: presses.append(1))["on_click"]
    click(), click()
    assert presses == [1]
