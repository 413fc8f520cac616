"""HTTP, and nothing else: callers, bodies, routes and problems."""
