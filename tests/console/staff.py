"""A person at the console with no browser: cookies, redirects and forms, over real HTTP."""

from dataclasses import dataclass
from html.parser import HTMLParser
from http.client import HTTPConnection, HTTPMessage
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit


class _Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.words, self.fields, self.links, self._open = [], {}, [], None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "a":
            self.links.append(attrs["href"])
        elif tag == "input" and "name" in attrs:
            if attrs.get("type") not in ("checkbox", "radio") or "checked" in attrs:
                self.fields.setdefault(attrs["name"], []).append(attrs.get("value", ""))
        elif tag in ("select", "textarea"):
            self._open = tag, attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._open[1] not in self.fields):
            self.fields[self._open[1]] = [attrs["value"]]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] = [data.removeprefix("\r\n")]
        self.words.append(data)


@dataclass
class Page:
    staff: "Staff"
    path: str
    status: int
    headers: HTTPMessage
    html: str

    def __post_init__(self):
        read = _Reader(self.html)
        self.text, self.fields, self.links = " ".join("".join(read.words).split()), read.fields, read.links

    def ok(self):
        assert self.status == 200, self.text
        return self

    def send(self, **typed):
        """Sends the page's form as it stands, with these fields typed in. None leaves a field out."""
        fields = {name: value for name, value in (self.fields | typed).items() if value is not None}
        return self.staff.request("POST", self.path, urlencode(fields, doseq=True))


class Staff:
    def __init__(self, port, headers=None):
        self.port, self.headers, self.cookies = port, headers or {}, SimpleCookie()

    def open(self, path):
        """A path without a leading slash is under /console. A whole URL will do too."""
        url = urlsplit(path)
        path = url.path if url.path.startswith("/") else f"/console/{url.path}"
        return self.request("GET", f"{path}?{url.query}" if url.query else path)

    def request(self, method, path, form=None):
        cookies = "; ".join(f"{name}={each.coded_value}" for name, each in self.cookies.items() if each.value)
        headers = {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"} | self.headers
        connection = HTTPConnection("127.0.0.1", self.port, timeout=40)
        try:
            connection.request(method, path, form, headers)
            response = connection.getresponse()
            html = response.read().decode()
        finally:
            connection.close()
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)
        if response.status == 303:
            return self.request("GET", response.headers["Location"])
        return Page(self, path, response.status, response.headers, html)

    @property
    def is_signed_in(self):
        return "/sign-in" not in self.open("time-zone").path


class StaffInProcess(Staff):
    """At an app in this process, for a test that makes part of the service fail."""

    def __init__(self, app):
        super().__init__(port=0)
        self._browser = app.test_client()

    def request(self, method, path, form=None):
        answer = self._browser.open(
            path,
            method=method,
            data=form,
            content_type="application/x-www-form-urlencoded",
            follow_redirects=True,
        )
        return Page(self, path, answer.status_code, answer.headers, answer.text)


def signed_in(operator, **link):
    """By a link from that key, which takes `scopes` and `name`."""
    staff = Staff(operator.port)
    staff.open(operator.post("console/links", **link).ok(201)["url"]).send().ok()
    return staff
