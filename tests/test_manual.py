"""What the manual shows is what the product does."""

import re
from pathlib import Path

import click
import pytest

import xl_knight
from xl_knight.cli import commands

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text("utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}
MANUAL = "\n".join(PAGES.values())


def test_the_worked_example_prints_its_table(capsys):
    code, printed = re.search(r"## Your own rule.*?```python\n(.*?)```\n\n```\n(.*?)```", MANUAL, re.S).groups()
    exec(code, {})
    assert capsys.readouterr().out == printed


def test_every_public_name_and_option_is_in_the_manual():
    options = {name for command in commands.commands.values() for option in command.params for name in option.opts}
    wanted = [*xl_knight.__all__, *(name for name in options if name.startswith("--")), *commands.commands]
    assert [name for name in wanted if not re.search(rf"[` ]{name}\b", MANUAL)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_parses_and_each_link_leads_somewhere(page):
    for verb, words in re.findall(r"(?m)(?:^(?:\$ )?|`)xl-knight (?!command)(\w+)([^`\n]*)", PAGES[page]):
        if words and verb in commands.commands:
            commands.commands[verb].make_context(verb, words.split(), click.Context(commands))
    for link, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', PAGES[page]):
        target = (page.parent / link).resolve() if link else page
        headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
        anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert (target.exists(), anchor in ["", *anchors]) == (True, True), (link, anchor)
