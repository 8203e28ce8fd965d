"""Small helpers that every layer may use. They import nothing of ours but `errors`."""
