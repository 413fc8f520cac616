"""What every use case is built from: the caller, loading, deadlines that have passed, views and refusals."""
