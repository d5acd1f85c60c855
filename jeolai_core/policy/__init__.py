"""What may be spent and done: budgets, tiers, quotas and approvals."""
