"""Web search: a paid call, so it is reserved and settled like a model call."""

from pydantic import Field

from jeolai_core.base.errors import Forbidden
from jeolai_core.base.messages import Json
from jeolai_core.base.money import to_nanos
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.tools.tool import Arguments, ToolContext, tool

MOST_RESULTS = 5


class WebQuery(Arguments):
    query: str = Field(min_length=1, max_length=400)


@tool(read_only=True, remote=True, tier_rule=lambda tier: "run" if tier.web_search else "refuse")
def web_search(context: ToolContext, wanted: WebQuery) -> Json:
    """Search the web. Paid, and never for this shop's prices or stock."""
    from jeolai_core.tools.builtin import tavily

    settings, config, tier = context.settings, context.config, context.read_tier()
    key, price = settings.tavily_api_key, config.pricing.tools.get(WEB_SEARCH)
    if not key or price is None or context.session.simulated:
        context.policy_note = "Web search needs a key and a price, and is not for rehearsals."
        raise Forbidden("Web search is not available.", code="tool_not_allowed")
    most, seconds = (
        min(MOST_RESULTS, tier.allows.search_results),
        config.policy.limits.outside_seconds,
    )
    secret, query = key.get_secret_value().strip(), mask(wanted.query)
    with context.budget.charge(WEB_SEARCH, to_nanos(price)) as charge:
        results = tavily.search(settings.tavily_base_url, secret, query, most, seconds, charge)
    context.policy_note = f"The {tier.tier} tier allows web search."
    return {"results": results}
