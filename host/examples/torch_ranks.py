"""One exact report from uneven shards, on every rank.

torchrun --nproc-per-node 3 --master-addr 127.0.0.1 host/examples/torch_ranks.py
"""

import cumetrics as cm
import cumetrics.torch
import torch
import torch.distributed as dist


def main() -> None:
    # With a GPU a rank: torch.cuda.set_device(local_rank), then "nccl".
    dist.init_process_group("gloo")
    rank = dist.get_rank()

    # Rank 0 has no rows at all, and nobody pads.
    torch.manual_seed(rank)
    acc = cm.Accumulator("binary", metrics=["roc_auc", "average_precision", "f1"], logits=True)
    for _ in range(20 * rank):
        labels = torch.rand(1000) < 0.3
        acc.update(labels, torch.randn(1000) + labels - 1)

    report = cumetrics.torch.compute(acc, ci=cm.Bootstrap(200))
    if rank == 0:
        print(report)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
