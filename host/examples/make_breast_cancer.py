"""Writes breast_cancer.csv: two models' out-of-fold probabilities that a tumour is malignant.

The cases and their diagnoses are the Breast Cancer Wisconsin (Diagnostic) data set by William H.
Wolberg, W. Nick Street and Olvi L. Mangasarian (1995), from the UCI Machine Learning Repository, in
the copy that scikit-learn ships. It is licensed under CC BY 4.0
(https://creativecommons.org/licenses/by/4.0/). The file keeps the 569 diagnoses and replaces the 30
measurements with the predictions.

W. N. Street, W. H. Wolberg and O. L. Mangasarian. Nuclear feature extraction for breast tumor
diagnosis. IS&T/SPIE International Symposium on Electronic Imaging: Science and Technology, volume
1905, pages 861-870, 1993.
"""

import csv
from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def main() -> None:
    cases = load_breast_cancer()
    diagnoses = cases.target_names[cases.target]
    malignant = diagnoses == "malignant"
    folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "forest": RandomForestClassifier(n_estimators=500, random_state=0),
    }
    probabilities = [
        cross_val_predict(model, cases.data, malignant, cv=folds, method="predict_proba")[:, 1]
        for model in models.values()
    ]
    with Path(__file__).with_name("breast_cancer.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["diagnosis", *models])
        writer.writerows(zip(diagnoses, *(p.tolist() for p in probabilities), strict=True))


if __name__ == "__main__":
    main()
