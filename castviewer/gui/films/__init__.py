"""The Films workspace, and the commands for a project of many films."""
