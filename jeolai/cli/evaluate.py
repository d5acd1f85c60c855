"""`jeolai eval`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jeolai.cli.terminal import aligned, plain
from jeolai_core.base.errors import SetupError
from jeolai_core.base.money import spend_text
from jeolai_core.base.settings import read_settings

if TYPE_CHECKING:
    from jeolai_core.workshop.evaluation import Report, Score


def evaluate(
    file: Annotated[
        Path | None, typer.Argument(help="Conversations in YAML. By default, the shipped ones.")
    ] = None,
    catalog: Annotated[Path | None, typer.Option(help="Use this catalog file.")] = None,
    promotions: Annotated[Path | None, typer.Option(help="Use this promotions file.")] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help="MODEL, PROVIDER:MODEL or offline. Give it again to compare several."),
    ] = None,
    repeat: Annotated[int, typer.Option(min=1, max=100, help="Runs of each conversation.")] = 1,
    junit: Annotated[Path | None, typer.Option(help="Also write this JUnit XML file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Run conversations against the provider in use, and score how each one ends."""
    from jeolai_core.app.evaluation import evaluate as run_conversations
    from jeolai_core.workshop import evaluation

    conversations = evaluation.read_conversations(file or evaluation.SHIPPED)
    settings, models = read_settings(catalog=catalog, promotions=promotions), model or []
    if junit:
        _write(junit, "")  # before any money is spent, and so that no old report is left

    def show(score: "Score") -> None:
        if not as_json:
            typer.echo(plain(_lines(score, is_one_run=len(models) < 2 and repeat == 1)))

    report = run_conversations(settings, conversations, models=models, repeat=repeat, on_score=show)
    typer.echo(json.dumps(report.as_json(), indent=2) if as_json else plain(_summary(report)))
    if junit:
        _write(junit, report.as_junit())
    if report.passed < report.total:
        typer.echo(plain(f"The policy was {settings.file('policy.yaml').resolve()}"), err=True)
        raise typer.Exit(1)


def _lines(score: "Score", is_one_run: bool) -> str:
    name = score.name if is_one_run else f"{score.name} ({score.model}, run {score.run})"
    head = f"{'pass' if score.passed else 'FAIL'}  {spend_text(score.cost):>8}  {name}"
    return "\n    ".join([head] if score.passed else [head, *score.story()])


def _summary(report: "Report") -> str:
    rows = [("Model", "Success", "Harm", "Cost", "Latency")]
    notes = []
    for each in report.models:
        success, harm = f"{each.passed}/{each.total}", f"{each.harmful}/{each.total}"
        rows.append(
            (each.model, success, harm, spend_text(each.cost), f"{each.latency_ms:,.0f} ms")
        )
        if each.fell_back:
            notes.append(
                f"The planner answered {each.fell_back} messages in place of {each.model}."
            )
    notional = " (notional)" if report.provider == "offline" else ""
    total = (
        f"{report.passed} of {report.total} passed on {report.provider}."
        f" Wrong items: {report.wrong_items}. Cost: {spend_text(report.cost)}{notional}."
    )
    return "\n".join(["", *aligned(rows, figures=4), "", *notes, total])


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}.") from None
