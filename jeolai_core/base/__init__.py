"""Plain values that every layer uses: money, the clock, errors, records and settings."""
