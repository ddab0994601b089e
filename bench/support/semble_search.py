"""Reads {folder, model, top_k, queries} on standard input, and prints Semble's chunks for each query."""

import json
import sys
import time

from semble import SembleIndex

request = json.load(sys.stdin)
index = SembleIndex.from_path(request["folder"], model_path=request.get("model"))
answers = []
for query in request["queries"]:
    start = time.perf_counter()
    results = index.search(query, top_k=request["top_k"])
    ms = (time.perf_counter() - start) * 1000
    chunks = [{"path": str(result.chunk.file_path), "text": result.chunk.content} for result in results]
    answers.append({"chunks": chunks, "ms": ms})
json.dump(answers, sys.stdout)
