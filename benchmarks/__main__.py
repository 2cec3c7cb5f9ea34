"""Print the tables of docs/benchmarks.md. Name some groups to run only those."""

import sys

from benchmarks import kernels, peers, sizes, waiting

GROUPS = [waiting.start_up, waiting.commands, waiting.clones, kernels.simulations, kernels.settings]
GROUPS += [kernels.groups, kernels.step_sizes, kernels.scaling]
GROUPS += [peers.tuning, peers.training, peers.classifier, sizes.sizes]

if __name__ == "__main__":
    known = {group.__name__: group for group in GROUPS}
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(f"The groups are {', '.join(known)}")
    for name in sys.argv[1:] or known:
        for row in known[name]():
            print("|", " | ".join(row), "|", flush=True)
