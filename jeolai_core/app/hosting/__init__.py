"""For running as a service: tenants, recovery, webhooks and telemetry."""
