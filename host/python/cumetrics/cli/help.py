"""What `--help` says of each command."""

COMMANDS = {
    "binary": "Evaluate scores or predicted labels against two classes.",
    "multiclass": "Evaluate scores or predicted labels against one of many classes.",
    "multilabel": "Evaluate scores or predictions of several labels a row.",
    "regression": "Evaluate predictions of a number.",
    "info": "Show the version, backends, GPU, instruction set and threads.",
    "metrics": "List the metrics and their definitions.",
}
EXAMPLES = {
    "binary": [
        "binary results.csv --label diagnosis --positive malignant --score probability",
        "binary results.csv --label y --score old,new --delong",
        "binary results.parquet --label y --score p --bootstrap 2000 --cluster patient --json",
        "binary results.csv --label y --prediction predicted",
        "binary clicks.csv --label click --score p --group user --by country,device",
        "binary scores.txt --label 1 --score 2 --metrics roc_auc,eer,tpr_at_fpr@0.01",
        "binary --positives genuine.txt --negatives impostor.txt",
        "binary submission.csv.gz --labels truth.csv --key id --report report.html",
        "binary 'part-*.jsonl' --label y --score p --plot curves.png",
    ],
    "multiclass": [
        "multiclass pets.csv --label animal --score cat,dog,bird",
        "multiclass digits.csv --label y --score p0,p1,p2 --metrics top_k_accuracy@2,f1 --by fold",
        "multiclass pets.csv --label animal --prediction old,new --bootstrap 2000",
        "multiclass logits.npy --labels labels.npy --logits --plot figures.pdf",
    ],
    "multilabel": [
        "multilabel tags.csv --label news,sport --score p_news,p_sport",
        "multilabel tags.csv --label news,sport --prediction said_news,said_sport --by language",
    ],
    "regression": [
        "regression prices.csv --label price --score estimate",
        "regression fold*.csv --label y --score ridge,forest --metrics rmse,r2 --bootstrap 2000",
        "regression - --label 1 --score 2 --json",
    ],
    "info": ["info", "info --json"],
    "metrics": ["metrics", "metrics regression"],
}
INPUT_HELP = """\
Files are CSV, TSV or other delimited text, JSON Lines, Parquet, Arrow, .npy or
.npz, plain or compressed with gzip or zstd. COL is a column's name, or its
position from 1. --label and --score may be left out where the names leave no
doubt, as with y_true and y_score."""
#: For each task, what --label, --score and --prediction hold.
COLUMN_HELP = {
    "binary": (
        "the true class",
        "scores, higher meaning positive; several are models to compare",
        "predicted labels, in place of --score; several are models to compare",
    ),
    "multiclass": (
        "the true class",
        "one column a class: named for its label, or in order where the labels are 0 to k-1",
        "predicted labels, in place of --score; several are models to compare",
    ),
    "multilabel": (
        "one column a label, holding 0/1, -1/1 or true/false",
        "one column a label: paired with --label by name, or else in order",
        "0/1 predictions, in place of --score",
    ),
    "regression": ("the true value", "predictions; several are models to compare", ""),
}
