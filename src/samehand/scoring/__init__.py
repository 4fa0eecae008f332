"""The numerical parts that methods are made of."""
