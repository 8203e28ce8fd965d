"""Figures for a paper: the tables, and the charts and words that are made from them."""
