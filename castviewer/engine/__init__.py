"""Jobs, with progress, cancel and resume."""
