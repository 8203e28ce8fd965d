"""A project's film files: choosing, adding and finding them again."""
