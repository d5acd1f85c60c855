"""Run scripted conversations against any provider, and score where each one ends."""

from jeolai_core.workshop.evaluation.conversations import SHIPPED, Conversation, read_conversations
from jeolai_core.workshop.evaluation.report import Report, Score

__all__ = ["SHIPPED", "Conversation", "Report", "Score", "read_conversations"]
