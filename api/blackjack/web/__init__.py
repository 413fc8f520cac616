"""The HTTP layer: authentication, request bodies, routes and error responses."""
