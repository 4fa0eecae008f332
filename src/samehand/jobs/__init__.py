"""The jobs on real texts, one module or package each."""
