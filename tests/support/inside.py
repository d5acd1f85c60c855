"""The one way by which tests and benchmarks reach past the application's methods.

Prefer a public method, a route or a command wherever one shows the same.
"""


def store(app):
    return app.services.store


def config(app):
    """The configuration in force: policy, prices, guard and catalog."""
    return app.services.config


def settings(app):
    return app.services.settings


def embedder(app):
    return app.services.embedder


def smallest_call(app):
    """The nano-dollars that a budget must have left for any model call to be made."""
    return app._agent.meter.smallest_call()


def services(app):
    """For calling a function of the core that takes all of them."""
    return app.services
