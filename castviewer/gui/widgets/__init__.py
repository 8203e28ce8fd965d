"""Small parts that any workspace may use."""
