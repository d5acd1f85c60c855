"""Teaching: the room, the lab, exercises and evaluation."""
