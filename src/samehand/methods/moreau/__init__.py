"""Moreau, Jayapal and Vogel (2014): the robust, fine-grained and mixed strategies."""
