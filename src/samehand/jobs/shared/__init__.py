"""What the jobs on real texts share: the request, the case, the population, weighing, doubts and reasons."""
