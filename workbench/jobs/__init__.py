"""Background work: tasks, and the threads and worker processes that run them."""
