"""Films as pictures: probe, decode, exact seek, cuts."""
