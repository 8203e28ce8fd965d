"""The Figures workspace: each chart with its table."""
