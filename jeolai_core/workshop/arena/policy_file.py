"""An attendee's rules as a policy.yaml that any JeolAI starts with."""

from collections.abc import Mapping, Sequence

from jeolai_core.policy.rule_faults import rule_faults
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tool_rules.rule import MOST_RULES, Rule
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.workshop.lab.rule_editor import text_of

HEADING = """\
# Your rules from the arena. Save this as policy.yaml in a folder, and run `jeolai` there.
# Every other setting keeps its default. An optional rule names a tool that JeolAI does not come
# with, and applies once you add that tool. examples/refunds has refund_order.
"""


def policy_file(by_level: Mapping[str, Sequence[Rule]], policy: Policy) -> str:
    built_in, taken = {each.spec.name: each for each in BUILT_IN}, dict[str, Rule]()
    for level, rules in by_level.items():
        for rule in rules:
            name = f"{rule.name:.49}-{level}" if rule.name in taken else rule.name
            alone = policy.model_copy(update={"rules": (rule,)})
            optional = rule.optional or any(rule_faults(alone, built_in))
            taken[name] = rule.model_copy(update={"name": name, "optional": optional})
    return HEADING + text_of([*taken.values()][:MOST_RULES])
