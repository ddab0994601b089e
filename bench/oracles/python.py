"""Prints what Jedi says each call in a repository leads to. Usage: python python.py ROOT, with the paths on standard input."""

import ast
import json
import sys
from pathlib import Path

import jedi

root = Path(sys.argv[1]).resolve()
project = jedi.Project(root, added_sys_path=[str(root / "src")])
# Jedi would otherwise guess a parameter's type from a sample of the callers.
jedi.settings.dynamic_params = False


def callees(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            yield node.func
        yield from getattr(node, "decorator_list", [])


def is_inside(name):
    return name.module_path is not None and name.module_path.is_relative_to(root) and name.line is not None


for path in sys.stdin.read().splitlines():
    text = (root / path).read_text(encoding="utf-8", errors="replace")
    try:
        tree = ast.parse(text)
    except SyntaxError:
        continue
    script, lines = jedi.Script(text, path=root / path, project=project), text.split("\n")
    for callee in callees(tree):
        name = getattr(callee, "attr", None) or getattr(callee, "id", None)
        if not name:
            continue
        line = callee.end_lineno
        column = len(lines[line - 1].encode()[: callee.end_col_offset].decode()) - 1
        try:
            found = script.goto(line, column, follow_imports=True)
            is_variable = any(each.type not in ("function", "class") for each in found)
            values = script.infer(line, column) if is_variable else []
        except Exception:
            continue
        found = [each for each in found if each.type != "module"]
        if found:
            targets = [[str(each.module_path.relative_to(root)), each.line] for each in found + values if is_inside(each)]
            is_defined = not is_variable and all(map(is_inside, found))
            print(json.dumps({"path": path, "line": line, "name": name, "targets": targets, "isDefined": is_defined}))
