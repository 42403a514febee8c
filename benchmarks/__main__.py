import argparse

from benchmarks import bulk, servers, single, stages
from benchmarks.harness import HERE

PARTS = {
    "servers": lambda: servers.compare(rounds=3, seconds=4),
    "stages": stages.stages,
    "slow-paths": stages.slow_paths,
    "bulk": bulk.rates,
    "files": bulk.files,
    "workers": bulk.workers,
    "requests": single.requests,
}
RESULTS = HERE.parent / "docs/performance"

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Needs Linux, two idle cores, and wrk.")
parser.add_argument("--only", choices=PARTS)
only = parser.parse_args().only
RESULTS.mkdir(exist_ok=True)
for name in [only] if only else PARTS:
    table = PARTS[name]()
    table.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.10g")
    print(table.to_markdown(index=False), end="\n\n", flush=True)
