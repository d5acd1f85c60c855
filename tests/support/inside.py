"""The one way by which tests and benchmarks reach past the application's methods.

Prefer a public method, a route or a command wherever one shows the same.
"""

from jeolai_core.base.clock import utc_day


def store(app):
    return app._store


def config(app):
    """The configuration in force: policy, prices, guard and catalog."""
    return app._configuration()


def embedder(app):
    return app.diagnostics._embedder


def smallest_call(app):
    """The nano-dollars that a budget must have left for any model call to be made."""
    rules = config(app)
    models, day = rules.policy.models, utc_day(app.clock.now())
    size = app._budgets.smallest_input(rules)
    return rules.price(models.economy, day).worst_case(size, models.min_output_tokens)


def approvals(app):
    return app._approvals


def gate(app, request):
    return app._chat.open_gate(request)
