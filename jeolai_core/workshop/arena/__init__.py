"""The arena: attendees break the agent in a sandbox, fix it, and prove the fix.

`arena.Arena` has the three steps. `app/sandbox.py` runs the real loop and gate for them.
"""
