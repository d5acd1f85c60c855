"""`jeolai chat`, typed into through a pipe."""

import io
import os
import re
import subprocess
import sys

import pytest
from rich.console import Console

from jeolai.cli import main, slash
from jeolai.cli.screen import Screen
from jeolai.cli.terminal import spelled_out
from jeolai.cli.terminal_chat import TerminalChat
from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import BadRequest
from tests.support import ROOT
from tests.support.adapters import serving
from tests.support.mcp_peer import Peer
from tests.support.script import say, status
from tests.support.scripted import ScriptedModel, says


@pytest.fixture
def chat(monkeypatch, capsys, tmp_path):
    """Types the lines, and gives what was shown. The data folder lasts for the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")

    def run(*lines, options=(), stdin=None, ends=0):
        monkeypatch.setattr(sys, "argv", ["jeolai", "chat", *options])
        monkeypatch.setattr(sys, "stdin", stdin or io.StringIO("\n".join(lines)))
        with pytest.raises(SystemExit) as caught:
            main()
        assert caught.value.code == ends
        return capsys.readouterr().out

    return run


def seated(app, **console):
    shown = io.StringIO()
    return TerminalChat(app, Screen(Console(file=shown, highlight=False, **console))), shown


def in_order(shown, *texts):
    return re.search(".*".join(map(re.escape, texts)), shown, re.DOTALL)


def test_a_turn_shows_thought_call_result_answer_and_cost(chat):
    shown = chat("show me tents", "", "write a poem", "/strong", "stoves", "/quit", "never read")
    assert in_order(shown, "thinking", "search_products {", "result", "Hollowpine", "[normal] $0.0")
    assert in_order(shown, "Rejected by the guard", "this turn $0, 0 tokens | model not called")
    assert in_order(shown, "/strong", "offline:gemini-3.8-flash")
    assert "never read" not in shown


def test_only_a_command_decides_and_only_the_cart_that_was_shown(chat):
    shown = chat(
        "/spend 95",
        "add two Tempo tees in M and check out",
        "yes",
        "approve",
        "yes",
        "add the Farbeam",
        "/approve",
        "check out",
        "/deny",
        "/approve",
        "/cart",
    )
    line = "2 × Tempo Trail Tee (M) at $29.00, less $11.60"
    assert in_order(shown, "[gated]", "Waiting for", line, "no longer matches", "Denied", line)
    assert "nothing was decided" in shown
    assert "ORD-" not in shown


def test_a_resumed_session_shows_its_approval_before_it_is_decided(chat):
    shown = chat("/spend 96", "add the Farbeam", "check out", options=["--actor", "sam"])
    session = shown.split()[-1]
    shown = chat("/approve", "/sessions", options=["--session", session])
    assert in_order(shown, "You are sam", "1 × Farbeam", "/approve", "placed for", f"* {session}")
    wrong = ["--session", session, "--actor", "kim"]
    chat(options=wrong, ends="That session belongs to another actor.")
    chat(options=["--session", "absent"], ends="There is no such session.")


def test_a_request_made_elsewhere_is_shown_and_not_decided(app):
    seat, shown = seated(app)
    slash.run(seat, "/spend 96")
    for message in ("add the Farbeam", "check out"):
        app.chat(INSTRUCTOR, message, session_id=seat.session_id)
    with pytest.raises(BadRequest):
        slash.run(seat, "/approve")
    assert "1 × Farbeam" in shown.getvalue() and not app.orders(INSTRUCTOR, seat.session_id)
    slash.run(seat, "/approve")
    assert len(app.orders(INSTRUCTOR, seat.session_id)) == 1


def test_of_two_outside_calls_the_id_says_which(make_app):
    with Peer() as peer:
        servers = {"parcels": {"url": peer.url, "tools": ["redirect"]}}
        app = make_app(policy={"mcp": {"servers": servers}, "guard": {"strictness": "off"}})
        app.outside.check(INSTRUCTOR)
        seat, shown = seated(app)
        york = seat.say("parcels__redirect code=P1 city=York").approval
        seat.say("parcels__redirect code=P1 city=Hull")
        assert 'parcels__redirect {"code": "P1", "city": "Hull"}' in shown.getvalue()
        with pytest.raises(BadRequest, match="Say which"):
            slash.run(seat, "/approve")
        slash.run(seat, f"/approve {york.id.lower()}")
        slash.run(seat, "/deny")
        assert peer.calls == [("redirect", "P1", "York")]


def test_memory_is_listed_by_role_and_forgotten_by_the_number_shown(chat):
    chat("I hate red", "my card is 4111 1111 1111 1111")
    assert "I hate red" not in chat("/memory", options=["--role", "seller"])
    shown = chat("/forget 1", "/memory", "I live in Quận 1", "/forget 1", "/new", "/memory")
    assert in_order(shown, "! Give a number", "Forgotten: I hate red", "1. [profile] I live in Q")


def test_a_bad_line_is_explained_and_the_chat_goes_on(chat):
    bad = ["/spend", "/spend nan", "/spend -1", "/spend 1e99", "/role admin", "/nothing", "/deny"]
    bad += ["/sessions absent", "/allow", "x" * 5000]
    shown = chat(*bad, "/help", "/servers", "my card is 4111 1111 1111 1111")
    assert shown.count("\n! ") == len(bad)
    assert all(name in shown for name in slash.COMMANDS)
    assert "[card number]" in shown and "4111 1111" not in shown


def test_a_failed_model_call_is_explained_and_the_chat_goes_on(chat, monkeypatch):
    with serving("openai", [status(400), say("We have ", "tents.", thought="Look.")]) as (
        server,
        _,
    ):
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        shown = chat("show me tents", "show me tents")
    assert in_order(shown, "\n! ", "thinking  Look.\nWe have tents.\n[normal]")


def test_ctrl_c_ends_it_cleanly(chat):
    class Interrupted(io.StringIO):
        def readline(self, *_):
            raise KeyboardInterrupt

    assert "To carry on" in chat(stdin=Interrupted())


def test_text_stays_text(make_app):
    tricks = "[bold red]x[/] [/oops] :smile: \x1b[2J\x1b]0;title\x07\x9b1m\r\u202eend"
    app = make_app(ScriptedModel(says(tricks)))
    seat, shown = seated(app, force_terminal=True, color_system=None)
    seat.say("show me tents")
    seat.screen.typed("> ", tricks)
    seat.screen.rows([tricks])
    assert shown.getvalue().count("[bold red]x[/] [/oops] :smile:") == 3
    assert shown.getvalue().replace("\n", "").isprintable()
    assert spelled_out({"to": "é\u202e\x9b\n"}) == r'{"to": "é\u202e\u009b\n"}'


def test_a_pipe_in_another_encoding(tmp_path):
    environment = os.environ | {
        "PYTHONIOENCODING": "cp1252",
        "PYTHONPATH": str(ROOT),
        "JEOLAI_EMBEDDING_MODEL": "off",
    }
    (tmp_path / "own.csv").write_text("name,price\nQuận Tent,10\n", encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "jeolai", "chat", "--catalog", "own.csv"],
        input=b"show me tents \x81\r\nI live in Z\xfcrich\r\n",
        capture_output=True,
        cwd=tmp_path,
        env=environment,
        check=True,
    )
    assert b"Qu?n Tent" in done.stdout
    assert "“I live in Zürich”" in done.stdout.decode("cp1252")


def test_code_says_what_each_turn_changed_and_shows_the_cart(chat):
    shown = chat("add the Farbeam", "add 99 Farbeam", "add the Farbeam and check out", "yes")
    done, refused = "done      1 × Farbeam Flashlight in the cart", "refused   The cart was not"
    question, held = "Shall I place this order?", "held      Nothing is ordered until"
    assert in_order(shown, done, "Total: $49.00", refused, question, held, "done      Order ORD-")


def test_a_resumed_session_brings_its_role(chat):
    session = chat("add the Farbeam", "/role seller").split()[-1]
    shown = chat("/cart", "/role buyer", "/cart", options=["--session", session])
    assert in_order(shown, "seller> /cart", "A seller has no cart", "buyer> /cart", "Farbeam")
    assert shown.count("Farbeam") == 1
