"""Results rendered for a terminal, JSON or HTML."""
