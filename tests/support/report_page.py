"""Reads a report back: its page, and each plot's data and drawing."""

import html
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


class Report(HTMLParser):
    def __init__(self, arena, *words):
        super().__init__()
        self.result = arena.json("report", *words)
        self.page = arena.folder / self.result["page"]
        self.folder = self.page.parent / "plots"
        self.elements = []  # (tag, attributes)
        self.sections = {}  # the text of each, by id, without that of its drawings
        self.open_sections = []
        self.in_drawing = False
        source = self.page.read_text(encoding="utf-8")
        self.feed(source)
        self.answer = html.unescape("".join(re.findall("<p class=.?answer.*?>([^<]*)", source)))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.in_drawing |= tag == "svg"
        if tag == "section":
            self.open_sections.append(dict(attributes)["id"])
        if tag in ("td", "th", "dd", "dt", "summary"):
            self.handle_data("|")

    def handle_endtag(self, tag):
        self.in_drawing &= tag != "svg"
        if tag == "section":
            self.open_sections.pop()

    def handle_data(self, text):
        for section in [] if self.in_drawing else self.open_sections:
            self.sections[section] = self.sections.get(section, "") + text

    def values(self, tag, attribute):
        return [found[attribute] for name, found in self.elements
                if tag in (name, "*") and attribute in found]

    def plots(self):
        return set(self.values("figure", "id"))

    def data(self, plot):
        """Each row as its numbers and then its name."""
        lines = (self.folder / f"{plot}.dat").read_text(encoding="utf-8").splitlines()[1:]
        return [(*map(float, row[:-1]), row[-1]) for row in (line.split("\t") for line in lines)]

    def named(self, plot):
        return {row[-1]: row[1] for row in self.data(plot)}

    def drawing(self, plot):
        return ElementTree.parse(self.folder / f"{plot}.svg").getroot()

    def labels(self, plot):
        """(x, y, text) for all the text that is drawn."""
        found = []
        for group in self.drawing(plot).iter(SVG + "g"):
            for text in group.findall(SVG + "text"):
                x, y = group.get("transform").split("(")[1].split(")")[0].split(",")
                found.append((float(x), float(y), text.text.replace("\u2060", "")))
        return found

    def shapes(self, plot):
        return [shape.attrib for shape in self.drawing(plot).iter()
                if shape.tag in (SVG + "path", SVG + "polygon")]

    def texts(self, plot):
        return [text for _, _, text in self.labels(plot)]
