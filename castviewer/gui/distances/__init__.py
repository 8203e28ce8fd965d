"""The Distances workspace: how far apart each method puts each pair of tracks, and why."""
