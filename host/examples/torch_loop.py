"""Trains a small PyTorch model, with exact validation metrics after each epoch."""

import cumetrics as cm
import torch


def main() -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    features = torch.randn(20_000, 8, device=device)
    labels = features.sum(dim=1) + 2 * torch.randn(20_000, device=device) > 0
    batches = list(zip(features.split(256), labels.split(256), strict=True))
    training, validation = batches[:60], batches[60:]

    model = torch.nn.Linear(8, 1).to(device)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.02)
    acc = cm.Accumulator("binary", metrics=["roc_auc", "f1", "log_loss"], logits=True)
    for epoch in range(3):
        for x, y in training:
            optimizer.zero_grad()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(model(x)[:, 0], y.float())
            loss.backward()
            optimizer.step()

        acc.reset()
        with torch.no_grad():
            for x, y in validation:
                acc.update(y, model(x))
        values = ", ".join(f"{name} {value:.4f}" for name, value in acc.compute().items())
        print(f"epoch {epoch}: {values}")

    print(acc.compute(ci=cm.Bootstrap(500)))


if __name__ == "__main__":
    main()
