"""Long-term memory: what a user said about themselves, kept from one session to the next."""

from jeolai_core.memory.facts import UserMemory

__all__ = ["UserMemory"]
