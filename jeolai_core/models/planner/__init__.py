"""The offline planner, which stands where a language model would.

Start at `script`. `understanding` gives each clause an intent, `scanner` and `references` find
the products that it means, and a function in `intents/` acts on it. Changes to the cart collect
in a `draft`, which is carried out last.
"""

from jeolai_core.models.planner.planner import Planner

__all__ = ["Planner"]
