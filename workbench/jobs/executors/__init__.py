"""Running a scheduler's jobs on a `concurrent.futures` executor, or on a Dask cluster."""
