"""Every feature through each interface, beside its peer, in one run."""
