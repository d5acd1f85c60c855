tools:
  buyer: [search_products, update_cart, view_cart, checkout, order_status, read_output, refund_order]

rules:
  - name: big-order
    tool: checkout
    when: cart.total > 500
    then: hold
    why: A person checks orders over $500.
  - name: refunds-in-a-day
    tool: refund_order
    when: args.amount + sum(calls.filter(c, c.tool == tool).map(c, c.args.amount)) > 100
    then: hold
    why: A person checks refunds over $100 a day.
