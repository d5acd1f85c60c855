budgets: {session: 0.25}
limits: {approval_minutes: 30}
shop: {name: Hut Shop}
retention_days: 90
rules:
  - name: many-stoves
    tool: update_cart
    when: args.product == "STOVE-1" && size(calls.filter(c, c.tool == tool)) > 0
    then: hold
    why: A person checks a second change of stoves.
