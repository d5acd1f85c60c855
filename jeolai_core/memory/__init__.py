"""Long-term memory: what a user said about themselves, kept from one session to the next."""

from jeolai_core.base.records import Memory
from jeolai_core.base.terms import Category
from jeolai_core.memory.block import memory_block
from jeolai_core.memory.facts import Notebook
from jeolai_core.memory.masking import without_secrets
from jeolai_core.memory.remote import check_memory_model

__all__ = [
    "Category",
    "Memory",
    "Notebook",
    "check_memory_model",
    "memory_block",
    "without_secrets",
]
