"""Drawing in other processes, or on a Dask cluster."""
