"""The command behind each published figure."""
