"""One description of each result, in ``blocks``, drawn by ``plain``, ``html`` or ``statement.word``."""
