"""The Landmarks workspace: click eyes and mouths, and see the prior that they teach."""
