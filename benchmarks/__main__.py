"""python -m benchmarks [NAME ...]"""

import importlib
import os
import platform
import sys

NAMES = [
    "digits",
    "fit",
    "categories",
    "sweep",
    "reading",
    "shaping",
    "checks",
    "intervals",
    "targets",
    "roles",
    "improve",
    "effect",
    "change",
    "designs",
    "explore",
    "families",
    "forecast",
    "large",
    "classroom",
    "app",
    "needs",
    "budget",
    "hosting",
]

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}; choose from {', '.join(NAMES)}.")
print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"benchmarks.{name}").run()
