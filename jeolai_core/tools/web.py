"""Web search: a paid call, so it is reserved and settled like a model call."""

from pydantic import Field

from jeolai_core.base.errors import Forbidden
from jeolai_core.base.messages import Json
from jeolai_core.base.money import to_nanos
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.tools.registry import Arguments, ToolContext, tool

MOST_RESULTS = 5


class WebQuery(Arguments):
    query: str = Field(min_length=1, max_length=400)


@tool(read_only=True)
def web_search(context: ToolContext, wanted: WebQuery) -> Json:
    """Search the web. Paid, and never for this shop's prices or stock."""
    from jeolai_core.tools import tavily

    services, ruling = context.services, context.read_tier()
    settings, rules = services.settings, services.config.policy.tiers[ruling.tier]
    key, price = settings.tavily_api_key, services.config.pricing.tools.get(WEB_SEARCH)
    if not key or price is None or context.session.simulated:
        context.policy_note = "Web search needs a key and a price, and is not for rehearsals."
        raise Forbidden("Web search is not available.", code="tool_not_allowed")
    if not rules.web_search:
        context.policy_note = f"Refused in the {ruling.tier} tier. {ruling.reason}"
        raise Forbidden(f"Web search is off in the {ruling.tier} tier.", code="tier_forbids")
    most, seconds = (
        min(MOST_RESULTS, rules.search_results),
        services.config.policy.limits.outside_seconds,
    )
    secret, query = key.get_secret_value().strip(), mask(wanted.query)
    with context.purse.charge(WEB_SEARCH, to_nanos(price)) as charge:
        results = tavily.search(settings.tavily_base_url, secret, query, most, seconds, charge)
    context.policy_note = f"The {ruling.tier} tier allows web search."
    return {"results": results}
