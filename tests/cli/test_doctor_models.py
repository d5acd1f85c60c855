"""What `jeolai doctor` proves of the provider, and what it forecasts."""

import re

import pytest
from typer.testing import CliRunner

from jeolai.cli import commands
from tests.support.gemini_server import GeminiServer
from tests.support.openai_server import OpenAIServer
from tests.support.refusals import DAILY_QUOTA, NO_CREDIT, refusal
from tests.support.script import call, say, status

ECONOMY, CAPABLE = "gemini-3.5-flash-lite", "gemini-3.8-flash"


@pytest.fixture
def doctor(tmp_path):
    def run(*arguments, **variables):
        variables |= {"JEOLAI_HOME": str(tmp_path), "JEOLAI_EMBEDDING_MODEL": "off"}
        result = CliRunner().invoke(commands(), ["doctor", *arguments], env=variables)
        return result.exit_code, result.output

    return run


def working(seen):
    return say("Your cart is empty.") if seen.step else call("view_cart")


@pytest.mark.parametrize("server", [GeminiServer, OpenAIServer])
def test_both_models_make_a_tool_round_trip(doctor, server):
    with server(working) as provider:
        code, output = doctor(**provider.environment())
    assert (code, provider.rejected) == (0, []), output
    assert "ok    Arena: 6 levels" in output
    assert [seen.model for seen in provider.requests if seen.results] == [ECONOMY, CAPABLE]
    assert output.count("called a tool, read its result") == 2


KEY = GeminiServer.key
TROUBLES = {
    "unknown": (lambda seen: refusal(404, message=f"Retired, ask {KEY}"), "Retired, ask [key]"),
    "thinking": (lambda seen: refusal(400, message="No level LOW here"), "No level LOW here"),
    "second call": (lambda seen: status(400) if seen.step else working(seen), "4242 [key]"),
    "quota": (lambda seen: DAILY_QUOTA, "billed key"),
    "credit": (lambda seen: NO_CREDIT, "No prepayment credits"),
}


@pytest.mark.parametrize(("trouble", "said"), TROUBLES.values(), ids=TROUBLES)
@pytest.mark.parametrize("server", [GeminiServer, OpenAIServer])
def test_a_capable_model_that_fails_is_named_with_the_providers_cause(
    doctor, server, trouble, said
):
    with server(lambda seen: (trouble if seen.model == CAPABLE else working)(seen)) as provider:
        code, output = doctor(**provider.environment())
    assert code == 1 and f"ok    Model: {ECONOMY}" in output
    assert said in output.partition(f"MEND  Model: {CAPABLE}")[2] and KEY not in output


def test_a_model_that_calls_no_tool_is_not_taken_for_proven(doctor):
    with GeminiServer(lambda seen: say("Hello.")) as provider:
        assert f"WARN  {ECONOMY} called no tool" in doctor(**provider.environment())[1]


def test_the_forecast_counts_thinking_and_the_prices_of_the_day(doctor, tmp_path):
    def forecast(day):
        output = doctor("--attendees", "40", "--day", day)[1]
        return output, re.search(r"\$([\d.]+) for the room", output)[1]

    (eve, before), (new_year, after) = forecast("2026-12-31"), forecast("2027-01-01")
    assert "A room needs a billed key" in eve and float(before) < float(after)
    assert f"2027-01-01 (UTC). From then on the room needs about ${after}" in eve
    assert "Prices change" not in new_year

    (tmp_path / "policy.yaml").write_text("models: {thinking: low}")
    calls_on_economy, thought_usd = 40 * 25 * 2 * 0.8, 466 * 2.5e-6
    dearer = float(forecast("2027-01-01")[1]) - float(after)
    assert dearer == pytest.approx(calls_on_economy * thought_usd, abs=0.011)
