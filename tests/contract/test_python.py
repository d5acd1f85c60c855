"""The settings, and the Python names that the docs show. Where a type lives is no part of it."""

import inspect
import json

import jeolai_core
from jeolai_core import CLIENT, INSTRUCTOR, Answer, Caller, ChatContext, JeolError, Settings

METHODS = [
    "chat",
    "new_session",
    "sessions",
    "set_role",
    "cart",
    "update_cart",
    "checkout",
    "approve",
    "orders",
    "budget",
    "set_spend",
    "trace",
    "summary",
    "audit",
    "products",
    "close",
]
OUTSIDE_METHODS = ["overview", "check", "decide_install", "pick_tools", "remove", "pending"]


def signature(name, function, only=None):
    """Its parameters with their kinds and defaults, and without their types."""
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if only is None or each.name in only
    ]
    return f"{name}{inspect.Signature(parameters)}"


def test_the_settings(matches_recorded):
    schemas = Settings.model_json_schema(by_alias=False)["properties"]
    lines = []
    for name, field in sorted(Settings.model_fields.items()):
        alias = field.validation_alias or f"JEOLAI_{name.upper()}"
        variables = " or ".join(getattr(alias, "choices", [alias]))
        schema = {k: v for k, v in schemas[name].items() if k not in ("title", "description")}
        lines.append(f"{name} ({variables}): {json.dumps(schema, sort_keys=True)}")
    matches_recorded("settings.txt", lines)


def test_the_public_names(app, matches_recorded):
    lines = [
        f"jeolai_core: {', '.join(sorted(jeolai_core.__all__))}",
        signature("open_app", jeolai_core.open_app, only=["settings", "tools"]),
        signature("tool", jeolai_core.tool, only=["function", "read_only"]),
        signature("Caller", Caller, only=["role", "actor_id"]),
        signature("JeolError", JeolError),
        f"CLIENT.role, INSTRUCTOR.role: {CLIENT.role}, {INSTRUCTOR.role}",
        f"Answer: {', '.join(Answer.model_fields)}",
        f"ChatContext: {ChatContext().as_json()}",
        f"JeolAI.policy: {', '.join(sorted(type(app.policy).model_fields))}",
    ]
    lines += [signature(f"JeolAI.{name}", getattr(app, name)) for name in METHODS]
    for name in OUTSIDE_METHODS:
        lines.append(signature(f"JeolAI.outside.{name}", getattr(app.outside, name)))
    matches_recorded("python.txt", lines)
