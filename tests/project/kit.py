"""Files from each version of the format. They must always open, so never write them again."""

import json
import zipfile
from pathlib import Path

VERSION_1, VERSION_2, VERSION_3 = (
    Path(__file__).parent / f"version-{number}.pwb" for number in (1, 2, 3)
)


def rewritten(tmp_path, change, original=VERSION_1):
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(tmp_path / "a.pwb", "w") as copy:
        description = json.loads(source.read("project.json"))
        change(description)
        for name in source.namelist():
            is_description = name == "project.json"
            copy.writestr(name, json.dumps(description) if is_description else source.read(name))
    return tmp_path / "a.pwb"
