import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_manuals_commands_also_run_in_cmd_exe():
    """It takes neither single quotes nor a backslash that continues a line."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    lines = [line for page in pages for line in page.read_text(encoding="utf-8").splitlines()]
    commands = [line for line in lines if re.match(r"(slopewise|pip) ", line)]
    assert len(commands) > 5 and not [line for line in commands if re.search(r"'|\\$", line)]
