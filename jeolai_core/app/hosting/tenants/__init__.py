"""Many shops on one database: who they are, their tokens, and the rules that each runs under."""
