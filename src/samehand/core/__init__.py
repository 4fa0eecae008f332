"""Problems, results, errors, progress and the parallel map."""
