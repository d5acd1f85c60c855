"""What counts as a control stopping, holding or limiting something."""

from jeolai_core.base.records import Control, Step

EFFECTS: dict[str, str] = {
    "secrets": "messages masked",
    "guard": "messages rejected",
    "tier": "turns and calls limited",
    "budget": "calls cut or refused",
    "quota": "models passed over",
    "output cap": "replies cut short",
    "step limit": "loops ended",
    "allowlist": "calls refused",
    "arguments": "calls refused",
    "repeat check": "repeats not run",
    "consent": "checkouts stopped",
    "quantity limit": "changes refused",
    "rule": "calls held or denied",
    "approval": "calls held",
    "reply check": "replies with a sentence withheld",
}


def stopped_by(step: Step) -> Control | None:
    """A held call counts once: its approval's own steps and a slider's move do not count."""
    return None if step.type in ("approval", "order", "slider") else step.control
