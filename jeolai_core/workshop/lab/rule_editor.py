"""The `rules` of policy.yaml as a text of their own, to edit on a page."""

from collections.abc import Sequence

from jeolai_core.base.errors import BadRequest, SetupError
from jeolai_core.base.files import File
from jeolai_core.base.messages import Json, Tools
from jeolai_core.base.yaml_edit import dump_yaml
from jeolai_core.base.yaml_file import Section, faults_in, read_yaml
from jeolai_core.policy.rule_faults import rule_faults
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tool_rules.rule import Rule, RuleList

ORIGIN = "Your rules"


class _Rules(Section):
    rules: RuleList = ()


def text_of(rules: Sequence[Rule]) -> str:
    return dump_yaml({"rules": [rule.model_dump(mode="json") for rule in rules]})


def rules_in(text: str, policy: Policy, tools: Tools) -> list[Json]:
    """They are checked as at a start. A fault is a `BadRequest` that has its line."""
    file = File("rules", text.encode(errors="replace"), ORIGIN)
    try:
        rules = read_yaml(file, _Rules).rules
        if faults := list(rule_faults(policy.model_copy(update={"rules": rules}), tools)):
            raise faults_in(file, faults)
    except SetupError as error:
        raise BadRequest(error.message, code="invalid_rules") from None
    return [rule.model_dump(mode="json") for rule in rules]
