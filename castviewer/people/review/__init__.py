"""Checking a cast: the questions most worth a person's time, and the audit."""
