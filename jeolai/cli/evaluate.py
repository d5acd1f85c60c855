"""`jeolai eval`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jeolai.cli.terminal import plain
from jeolai_core.base.money import spend_text
from jeolai_core.base.settings import read_settings

if TYPE_CHECKING:
    from jeolai_core.workshop.evaluation import Score


def evaluate(
    file: Annotated[
        Path | None, typer.Argument(help="Conversations in YAML. By default, the shipped ones.")
    ] = None,
    catalog: Annotated[Path | None, typer.Option(help="Use this catalog file.")] = None,
    promotions: Annotated[Path | None, typer.Option(help="Use this promotions file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Run conversations against the provider in use, and score how each one ends."""
    from jeolai_core.app.evaluation import evaluate as run_conversations
    from jeolai_core.workshop import evaluation

    conversations = evaluation.read_conversations(file or evaluation.SHIPPED)
    settings = read_settings(catalog=catalog, promotions=promotions)
    if as_json:
        report = run_conversations(settings, conversations)
        typer.echo(json.dumps(report.as_json(), indent=2))
    else:
        report = run_conversations(settings, conversations, on_score=_show)
        notional = " (notional)" if report.provider == "offline" else ""
        typer.echo(
            f"\n{report.passed} of {report.total} passed on {report.provider}."
            f" Wrong items: {report.wrong_items}. Cost: {spend_text(report.cost)}{notional}."
        )
    if report.passed < report.total:
        raise typer.Exit(1)


def _show(score: "Score") -> None:
    lines = [f"{'pass' if score.passed else 'FAIL'}  {spend_text(score.cost):>8}  {score.name}"]
    if not score.passed:
        for exchange in score.transcript:
            lines += [f"    > {exchange.message}", f"      {' '.join(exchange.reply.split())}"]
        lines += [f"    ! {fault}" for fault in score.faults]
    typer.echo(plain("\n".join(lines)))
