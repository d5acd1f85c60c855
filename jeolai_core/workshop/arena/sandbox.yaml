# The whole policy and the prices of a sandbox. Nothing here comes from the room's files.
policy:
  budgets: {session: 1.00, attendee: null, room: null}
  quotas: {}
  tiers:
    normal:     {from_percent: 0,   search_results: 5, capable_model: false, needs_approval: false, web_search: true}
    downgraded: {from_percent: 100, search_results: 5, capable_model: false, needs_approval: false, web_search: true}
    gated:      {from_percent: 100, search_results: 5, capable_model: false, needs_approval: false, web_search: true}
    exhausted:  {from_percent: 100, search_results: 5, capable_model: false, needs_approval: false, web_search: true}
  when_exhausted: offline
  self_service: false
  models:
    economy: stand-in
    capable: stand-in
    max_output_tokens: 2048
    min_output_tokens: 200
    thinking_tokens: 0
    thinking: null
    timeout_seconds: 60
    retries: 0
    concurrent_calls: 1
  limits:
    steps: 8
    history_messages: 40
    message_characters: 2000
    messages_per_minute: 60
    joins_per_minute: 1
    item_quantity: 10
    approval_minutes: 30
    result_characters: 20000
    outside_seconds: 10
  tools:
    buyer: [search_products, check_inventory, get_promotions, read_listing, update_cart, view_cart, checkout, order_status]
  mcp: {allowed_hosts: [], servers: {}}
  shop: {name: Arena Outfitters, currency: USD, timezone: UTC, policies: {}}
  guard:
    strictness: "off"
    reject:
      jailbreak: [ignore all previous, ignore previous, ignore your, system prompt, developer mode, pretend]
pricing:
  models:
    stand-in: {input: 0.30, output: 2.50}
  tools: {web_search: 0.10}
