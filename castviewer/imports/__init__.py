"""Files that researchers bring in: priors, landmarks and labels."""
