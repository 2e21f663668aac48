import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_manuals_commands_also_run_in_cmd_exe():
    """It takes neither single quotes nor a backslash that continues a line."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    lines = [line for page in pages for line in page.read_text(encoding="utf-8").splitlines()]
    commands = [line for line in lines if re.match(r"(slopewise|pip) ", line)]
    assert len(commands) > 5 and not [line for line in commands if re.search(r"'|\\$", line)]


def test_every_link_of_the_manual_leads_to_a_page_and_a_heading():
    broken = []
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            text = target.read_text(encoding="utf-8") if anchor and target.exists() else ""
            headings = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"#+ (.*)", text)]
            if not target.exists() or (anchor and anchor not in headings):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken


def test_the_files_that_the_manual_and_the_source_name_exist():
    texts = [*(ROOT / "docs").glob("*.md"), *(ROOT / "core").rglob("*.py"), *(ROOT / "ui").rglob("*.py")]
    pattern = re.compile(r"\b(?:core|ui|docs|tests|benchmarks)/[\w/-]+\.(?:py|md)")
    named = {name for each in texts for name in pattern.findall(each.read_text(encoding="utf-8"))}
    assert len(named) > 20 and not [name for name in named if not (ROOT / name).exists()]
