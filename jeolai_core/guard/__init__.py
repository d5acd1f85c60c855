"""Checks on words going in and out: topic, secrets, consent and grounding."""
