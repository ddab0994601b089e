"""Prints where each direct call in a CMake project leads, read from clang's output. Usage: python c.py ROOT."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

root = Path(sys.argv[1]).resolve()
with tempfile.TemporaryDirectory() as build:
    options = ["-DCMAKE_C_COMPILER=clang", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(["cmake", "-S", root, "-B", build, *options], check=True, stdout=subprocess.DEVNULL)
    commands = {each["file"]: each for each in json.loads(Path(build, "compile_commands.json").read_text())}
    modules = []
    for file, entry in commands.items():
        flags = [flag for flag in shlex.split(entry["command"]) if re.match("-[DI]|-std", flag)]
        command = ["clang", *flags, "-w", "-S", "-emit-llvm", "-gline-tables-only", "-fno-builtin", "-o", "-", file]
        modules.append(subprocess.run(command, cwd=entry["directory"], check=True, capture_output=True, text=True).stdout)

exported, calls = defaultdict(list), []
for module in modules:
    nodes = dict(re.findall(r"^(!\d+) = (.*)", module, re.M))

    def field(node, name):
        found = re.search(rf'\b{name}: "?([^,")]*)', nodes[node])
        return found and found[1]

    def place(node):
        scope = node
        while not field(scope, "file"):
            scope = field(scope, "scope")
        file = field(scope, "file")
        path = Path(field(file, "directory"), field(file, "filename")).resolve()
        return [str(path.relative_to(root)), int(field(node, "line"))] if path.is_relative_to(root) else None

    own = {}
    for linkage, name, node in re.findall(r"^define (internal)?.*?@(\w+)\(.* !dbg (!\d+)", module, re.M):
        own[name] = [place(node)]
        if not linkage:
            exported[name] += own[name]
    for name, node in re.findall(r"\bcall [^@%]*(?:%struct[^@]*)?@(\w+)\(.*!dbg (!\d+)", module):
        calls.append((place(node), name, own.get(name)))

sites = {(*at, name): own or exported[name] for at, name, own in calls if at}
for (path, line, name), targets in sites.items():
    # A call that only a macro's expansion holds is not written at this line.
    if re.search(rf"\b{name}\s*\(", (root / path).read_text(errors="replace").split("\n")[line - 1]):
        inside = [target for target in targets if target]
        print(json.dumps({"path": path, "line": line, "name": name, "targets": inside, "isDefined": bool(inside)}))
