"""The tools that come with JeolAI. One runs only if policy.yaml lists it for the role."""

from jeolai_core.tools.builtin import browse, buy, install, kit, memory, orders, output, web

BUILT_IN = (
    browse.search_products,
    browse.check_inventory,
    browse.compare_products,
    browse.get_promotions,
    browse.store_policies,
    kit.recommend_bundle,
    buy.update_cart,
    buy.view_cart,
    buy.checkout,
    orders.order_status,
    memory.remember_fact,
    memory.search_memory,
    output.read_output,
    install.install_mcp,
    web.web_search,
)
