"""The papers' methods opened up: distances, landmarks, priors, and a researcher's own images."""
