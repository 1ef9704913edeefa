"""Print the seconds for 200 epochs of dhg's UniGCN on a data folder. Needs torch and dhg."""

import json
import sys
import time
from pathlib import Path


def main(folder):
    import dhg
    import numpy as np
    import scipy.sparse as sp
    import torch

    names = (folder / "labels.txt").read_text().splitlines()
    classes = torch.tensor(np.unique(names, return_inverse=True)[1])
    words = torch.tensor(sp.load_npz(folder / "features.npz").toarray(), dtype=torch.float32)
    lines = (folder / "hyperedges.txt").read_text().split()
    edges = [list(map(int, line.split(","))) for line in lines] + [[i] for i in range(len(names))]
    known = json.loads((folder / "splits.json").read_text())[0]
    H = dhg.Hypergraph(len(names), edges)
    model = dhg.models.UniGCN(words.shape[1], 64, int(classes.max()) + 1)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
    start = time.perf_counter()
    for _ in range(200):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(words, H)[known], classes[known]).backward()
        optimizer.step()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
