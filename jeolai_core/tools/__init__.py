"""All that a model can call, and the gate through which every call passes (`gate.py`)."""
