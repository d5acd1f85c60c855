"""Reads what a person says about themselves as claims that can be compared."""

from jeolai_core.text.facts.lasting import category_of
from jeolai_core.text.facts.person import dislikes, usual_size

__all__ = ["category_of", "dislikes", "usual_size"]
