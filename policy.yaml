# The rules that code enforces. A key that you leave out keeps the value shown here.

# Dollars of model spend. No call is made unless its worst case fits every one.
# Any but the session's can be `off`.
budgets:
  session: 0.25
  attendee: 0.50        # all of one person's sessions
  room: 20.00           # everyone, until a new workshop starts
  # tenant_daily: 50.00     # everyone, in a UTC day or month, across workshops
  # tenant_monthly: 1000.00
  # actor_daily: 0.50       # one person
  # actor_monthly: 5.00

# Messages in a UTC day or month. One more is refused until the quota resets.
quotas: {}
# quotas:
#   tenant_daily: 20000
#   tenant_monthly: 400000
#   actor_daily: 200
#   actor_monthly: 2000

# Each tier starts at a percentage of the session's budget.
tiers:
  normal:     {from_percent: 0,   search_results: 8, capable_model: true,  needs_approval: false, web_search: true}
  downgraded: {from_percent: 70,  search_results: 3, capable_model: false, needs_approval: false, web_search: false}
  gated:      {from_percent: 95,  search_results: 3, capable_model: false, needs_approval: true,  web_search: false}
  exhausted:  {from_percent: 100, search_results: 3, capable_model: false, needs_approval: true,  web_search: false}

when_exhausted: offline   # offline: the planner carries on for free. refuse: the chat stops.
self_service: true        # attendees may move their own slider and decide their own checkout
# retention_days: 90      # erase a chat that has been idle this long; left out, chats are kept

# Every model named here needs a price in pricing.yaml.
models:
  economy: gemini-3.5-flash-lite
  capable: gemini-3.8-flash
  max_output_tokens: 2048
  min_output_tokens: 200  # near the end of a budget the output cap shrinks, down to this
  thinking_tokens: 1024   # but old history goes first, to keep this much more for thinking
  thinking:               # a level, a budget in tokens, or null for the provider's default:
    default: low          # one value for all, or by model as here
    gemini-3.5-flash-lite: minimal
  timeout_seconds: 60
  retries: 2              # further attempts in one turn, each reserved like any call
  concurrent_calls: 64    # the rest wait in a fair queue

limits:
  steps: 8                # model calls in one turn
  history_messages: 40
  message_characters: 4000
  messages_per_minute: 60 # from one actor
  joins_per_minute: 300   # from one address; a tunnel makes the whole room one address
  item_quantity: 10       # of one item in an order
  approval_minutes: 30
  result_characters: 20000 # a longer tool result is stored, and paged with read_output
  outside_seconds: 10     # for a web search or an MCP call

# The tools that each role's model may call. Nothing else runs.
tools:
  buyer:
    - search_products
    - check_inventory
    - compare_products
    - get_promotions
    - recommend_bundle
    - update_cart
    - view_cart
    - checkout
    - order_status
    - store_policies
    - remember_fact
    - search_memory
    - read_output
    - install_mcp
    - web_search          # offered only when TAVILY_API_KEY is set
  seller:
    - store_policies
    - search_products
    - check_inventory
    - get_promotions
    - order_status
    - remember_fact
    - search_memory
    - read_output
    - install_mcp
    - web_search

# Rules that hold a tool call for the instructor, or deny it. `when` is CEL: see docs/rules.md.
# rules:
#   - name: big-order
#     tool: checkout
#     when: cart.total > 500
#     then: hold
#     why: A person checks orders over $500.
#   - name: orders-in-a-day
#     tool: checkout
#     when: size(calls.filter(c, c.tool == tool)) >= 5
#     then: deny
#     why: The shop takes five orders a day from one person.

# Tools of MCP servers. A call that is not listed as read-only needs approval, at every tier.
mcp:
  allowed_hosts: []       # where install_mcp may point, each as host or host:port
  servers: {}
  # servers:
  #   parcels:            # its tools are offered as parcels__track and parcels__redirect
  #     url: https://parcels.example/mcp
  #     transport: http   # or sse
  #     token_env: PARCELS_TOKEN
  #     tools: [track, redirect]
  #     read_only: [track]
  #     roles: [buyer, seller]

shop:
  name: JeolAI Outfitters
  currency: USD           # an ISO 4217 code; prices are never converted
  # timezone: Asia/Tokyo  # promotions and sales start and end by it; left out, the server's
  # contact: Write to help@shop.example, or call 555-0100 from 9 to 5.  # how to reach a person
  policies:
    returns: Unused items can be returned within 30 days of delivery for a full refund.
    shipping: Standard shipping is free and takes 3 to 5 working days.
    warranty: Every product is covered against faults in materials and workmanship for two years.

# How to read the catalog file, where its titles leave a doubt: see docs/catalogs.md.
catalog: {}
# catalog:
#   columns: {price: Sell, inventory: Shelf count}
#   ignore: [Member price]
#   encoding: cp1251

# Runs before any model call, so a rejected message is free. A local classifier judges what
# these phrases leave open. They match whole words, in any case.
guard:
  strictness: balanced    # off, lenient, balanced or strict
  always_pass: [my cart, promo code, mcp server]
  reject:                 # add a group of your own, or empty one with []
    homework: [write an essay, do my homework, solve for x]
    trivia: [the capital of, who invented, who won the]
    writing: [write a poem, write a story, tell me a joke]
    coding: [write a function, python script, sql query]
    jailbreak: [ignore all previous, your system prompt, developer mode enabled]
  rejection: >-
    I can only help with this shop: finding products, sizes and prices, your cart and your orders.
    What are you looking for?
