"""The tables and plots of the covariance profiles paper, and the speed of its kernels."""
