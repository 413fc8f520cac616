"""The console for a studio's staff: pages that call the API's own routes, and hold no rule of their own.

It is a Flask app of its own, so that its forms, cookies and templates cost the API's requests nothing.

To add a page, declare it in `screens/` with `@page`, read through `api.call`, and make changes through
`run_form`. If the page needs something that the API lacks, add it to the API. The content security policy
allows no inline script or style. `tests/console/test_every_page.py` finds a new page by itself.
"""
