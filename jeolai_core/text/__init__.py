"""Reading a message: its words, its meaning as a vector, and the facts that it states."""
