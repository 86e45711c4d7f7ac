"""Every way in which users hold their data."""
