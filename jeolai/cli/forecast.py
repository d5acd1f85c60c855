"""`jeolai doctor --attendees`: what a room needs, beside the caps that it would meet."""

from datetime import date

from jeolai_core import INSTRUCTOR, JeolAI
from jeolai_core.base.money import from_nanos
from jeolai_core.base.spend import PERIODS, scope_text

BILLED_KEY = (
    "A room needs a billed key. A free Gemini key allows about 15 requests a minute and 500 a day"
    " on Flash-Lite, and 20 a day on Flash. The checks above pass on either kind."
)


def show_forecast(app: JeolAI, attendees: int, day: date | None) -> None:
    forecast = app.room.forecasts.estimate(INSTRUCTOR, attendees, day=day)
    policy, habits = app.policy, forecast.habits
    caps, at_once = policy.budgets, policy.models.concurrent_calls
    each, room = from_nanos(forecast.attendee_cost), from_nanos(forecast.room_cost)
    print(f"\nA room of {forecast.attendees:,} needs about:")
    print(
        f"note  {forecast.requests_per_minute:,} requests a minute and"
        f" {forecast.input_tokens_per_minute:,} input tokens a minute at the busiest."
        " Compare them with your key's quota."
    )
    print(f"note  {BILLED_KEY}")
    needs = {
        f"{forecast.calls_at_once:,} calls at once; models.concurrent_calls is {at_once}": (
            forecast.calls_at_once <= at_once
        ),
        f"{forecast.attendees:,} joins in a minute; limits.joins_per_minute is"
        f" {policy.limits.joins_per_minute}": forecast.attendees <= policy.limits.joins_per_minute,
    }
    for scope, cap in caps:
        shared = scope.startswith(("room", "tenant"))
        cost, whose = (room, "for the room") if shared else (each, "an attendee")
        if cap:
            which = "its" if scope == "room" else f"the {scope_text(scope)}"
            needs[f"${cost:,.2f} {whose}; {which} cap is ${cap:,.2f}"] = cost <= cap
    for period in PERIODS:
        sent = habits.messages * (forecast.attendees if period.startswith("tenant") else 1)
        if most := getattr(policy.quotas, period):
            needs[f"{sent:,} messages; quotas.{period} is {most:,}"] = sent <= most
    for need, fits in needs.items():
        print(f"{'ok  ' if fits else 'WARN'}  {need}")
    if forecast.ceiling is None:
        print("WARN  Only sessions are capped, and anyone can start another.")
    else:
        print(
            f"note  The caps let them spend ${from_nanos(forecast.ceiling):,.2f} at most in a day."
        )
    if change := forecast.prices_change:
        then = from_nanos(app.room.forecasts.estimate(INSTRUCTOR, attendees, day=change).room_cost)
        print(
            f"{'WARN' if caps.room and room <= caps.room < then else 'note'}  Prices change on"
            f" {change} (UTC). From then on the room needs about ${then:,.2f}."
        )
    thinking = " and ".join(f"{n:,} on {model}" for model, n in forecast.thinking_tokens.items())
    print(
        f"\nAssumed: {habits.messages} messages each, one every"
        f" {habits.seconds_between_messages} s at the busiest, {habits.capable_percent}% of them to"
        f" {policy.models.capable} and the rest to {policy.models.economy}. A message makes"
        f" {habits.calls_per_message} calls and adds {habits.history_tokens_per_message} tokens to"
        f" the history. A call takes {habits.seconds_per_call} s, writes"
        f" {habits.output_tokens_per_call} tokens, thinks {thinking}, and has nothing cached."
        f" From your files: the prices of {forecast.day}, and"
        f" about {forecast.prompt_tokens:,} tokens of prompt and tools."
    )
