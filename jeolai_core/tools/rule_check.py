"""The gate's check of one call against the policy's rules."""

from jeolai_core.base.codes import new_code
from jeolai_core.base.messages import Json
from jeolai_core.base.plain import plain
from jeolai_core.base.records import Approval, Held, Ruling, ToolApproval
from jeolai_core.policy.tool_rules.rule import MOST_CALLS, Facts, judge
from jeolai_core.shop.carts import cart_of
from jeolai_core.tools.tool import Tool, ToolContext


def args_of(context: ToolContext, tool: Tool, arguments: Json) -> Json:
    """A call's arguments as a rule reads them: with defaults, and with each product as its SKU."""

    def sku(name: object) -> object:
        found = isinstance(name, str) and context.config.snapshot.finder.resolve(name).product
        return found.sku if found else name

    args: Json = plain(tool.resolve(context, arguments))
    if "product" in args:
        args["product"] = sku(args["product"])
    if isinstance(args.get("products"), list):
        args["products"] = [sku(each) for each in args["products"]]
    return args


def count_call(
    context: ToolContext, tool: Tool, args: Json, held: Approval | ToolApproval | None = None
) -> str:
    """Add it to `calls`, and give its key. An order has its total there, so that orders add up."""
    store, call = context.store, {"tool": tool.spec.name, "args": args}
    if tool.needs_consent:
        cart = cart_of(store, context.config, context.session)
        call["total"] = plain(cart.in_units(cart.total))
    key, until = (held.id, held.expires_at) if held else (new_code(16), None)
    store.calls.add(key, context.actor_id, call, until)
    return key


def ruling_on(context: ToolContext, tool: Tool, args: Json, held: Held | None) -> Ruling | None:
    return judge(context.config.policy.rules, facts_of(context, tool, args, held))


def facts_of(context: ToolContext, tool: Tool, args: Json, held: Held | None) -> Facts:
    """If this very call is `held` already, it does not count itself among the earlier ones."""
    store, config, key = context.store, context.config, held.id if held else None
    return Facts(
        tool=tool.spec.name,
        args=args,
        role=context.request.role,
        actor=context.actor_id,
        tier=lambda: context.read_tier().tier,
        cart=lambda: cart_of(store, config, context.session).as_json(),
        calls=lambda tools: store.calls.of_actor(context.actor_id, tools, key, MOST_CALLS + 1),
    )
