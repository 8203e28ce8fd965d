"""What surrounds the workspaces: the welcome page, the bars and the standing menus."""
