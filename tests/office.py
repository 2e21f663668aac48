"""LibreOffice, to save workbooks and to calculate formulas."""

import shutil
import subprocess

from tests.making import unavailable

_LOCALE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{}</value></prop></item></oor:items>"""


def convert(files, to, folder, locale="en-US", importing=None):
    """Opens the files in a spreadsheet of this locale, and saves them in `folder`. Returns the new paths."""
    if not shutil.which("soffice"):
        unavailable("LibreOffice is not installed")
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user/registrymodifications.xcu").write_text(_LOCALE.format(locale))
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    command += [f"--infilter={importing}"] if importing else []
    subprocess.run([*command, "--convert-to", to, "--outdir", folder, *files], check=True, capture_output=True)
    return [folder / f"{file.stem}.{to.partition(':')[0]}" for file in files]


def pages_of(pdf):
    """Returns the text of each page."""
    if not shutil.which("pdftotext"):
        unavailable("Poppler's pdftotext is not installed")
    return subprocess.run(["pdftotext", pdf, "-"], check=True, capture_output=True, text=True).stdout.split("\f")
