"""The project file: what the scans found, what the user decided, and the cast that follows from both."""
