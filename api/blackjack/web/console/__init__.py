"""The console for a studio's staff: pages that call the API's own routes, and hold no rule of their own.

It is a Flask app of its own, so that its forms, cookies and templates cost the API's requests nothing.
"""
