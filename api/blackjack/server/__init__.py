"""Runs a Flask app under gunicorn's stock gevent worker, using only gunicorn's public settings and hooks."""
