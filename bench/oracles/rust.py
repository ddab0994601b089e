"""Prints what rust-analyzer says each call in a workspace leads to. Usage: python rust.py ROOT, with the paths on standard input."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from urllib.parse import unquote

root = Path(sys.argv[1]).resolve()
# A file that a link leads to would count twice.
paths = {path for path in sys.stdin.read().splitlines() if (root / path).resolve() == root / path}
documents, ranges, document_of, result_sets, definitions = {}, {}, {}, defaultdict(list), {}
items = defaultdict(list)

dump = subprocess.Popen(["rust-analyzer", "lsif", str(root)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
for entry in map(json.loads, dump.stdout):
    label = entry["label"]
    if label == "document":
        documents[entry["id"]] = unquote(entry["uri"]).removeprefix(f"file://{root}/")
    elif label == "range":
        ranges[entry["id"]] = (entry["start"]["line"], entry["start"]["character"], entry["end"]["character"])
    elif label == "contains":
        document_of.update(dict.fromkeys(entry["inVs"], entry["outV"]))
    elif label == "next":
        result_sets[entry["outV"]].append(entry["inV"])
    elif label == "textDocument/definition":
        definitions[entry["outV"]] = entry["inV"]
    elif label == "item":
        items[entry["outV"]] += [(entry["document"], each) for each in entry["inVs"]]
if dump.wait():
    sys.exit("rust-analyzer failed")


@cache
def lines_of(path):
    return (root / path).read_text(encoding="utf-8", errors="replace").split("\n")


def follows_fn(path, line, start):
    return re.search(r"\bfn\s+$", lines_of(path)[line][:start]) is not None


for key, (line, start, end) in ranges.items():
    path = documents.get(document_of.get(key))
    if path not in paths:
        continue
    text = lines_of(path)[line]
    is_call = re.match(r"(::<.*>)?\(", text[end:]) and re.fullmatch(r"\w+", text[start:end])
    found = [each for results in result_sets[key] for each in items[definitions.get(results)]]
    if not is_call or not found or follows_fn(path, line, start) or text.lstrip().startswith(("//", "#[")):
        continue
    inside = [(documents[document], *ranges[at][:2]) for document, at in found if documents[document] in paths]
    site = {"path": path, "line": line + 1, "name": text[start:end]}
    targets = [[file, at + 1] for file, at, _ in inside]
    print(json.dumps({**site, "targets": targets, "isDefined": any(follows_fn(*each) for each in inside)}))
