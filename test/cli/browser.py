#!/usr/bin/python3
"""browser.py PAGE...: opens each in Chromium, and prints what happened as a line of JSON."""
import json
import os
import pathlib
import subprocess
import sys

FLAGS = """--headless --disable-gpu --no-first-run --disable-background-networking
    --disable-component-update --remote-debugging-pipe --user-data-dir=profile""".split()
FACTS = """({text: document.body.innerText, charts: document.querySelectorAll("svg").length,
    scripts: document.scripts.length, overflows: document.documentElement.scrollWidth > 390,
    paper: getComputedStyle(document.body).color})"""


class Browser:
    def __init__(self):
        flags = FLAGS + ["--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--no-sandbox"] if os.getuid() == 0 else []
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >&2', "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, "HOME": os.getcwd()})
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read1() or sys.exit("Chromium has gone")
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        return answer["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def facts(self, scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        return self.call("Runtime.evaluate", expression=FACTS, returnByValue=True)["result"]["value"]

    def visit(self, url):
        self.events = []
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.receive()
        light, dark = self.facts("light"), self.facts("dark")
        requests = [each["request"]["url"] for each in self.seen("Network.requestWillBeSent")]
        return {**light, "has_dark": light["paper"] != dark["paper"],
                "requests": [each for each in requests if each != url],
                "errors": self.seen("Log.entryAdded", "Runtime.exceptionThrown",
                                    "Runtime.consoleAPICalled")}


browser = Browser()
for domain in "Page", "Network", "Log", "Runtime":
    browser.call(domain + ".enable")
browser.call("Emulation.setDeviceMetricsOverride", width=390, height=800, deviceScaleFactor=1,
             mobile=True)
for page in sys.argv[1:]:
    print(json.dumps({"page": page, **browser.visit(pathlib.Path(page).resolve().as_uri())}))
browser.process.stdin.close()
browser.process.wait()
