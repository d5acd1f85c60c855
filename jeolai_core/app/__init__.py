"""The `JeolAI` object and its wiring."""
