"""The command line's peer. Usage: python -m grid.script FILE [FAMILY PEER]"""

import sys
import warnings

import numpy as np
import pyarrow.parquet


def main(path: str, family: str | None = None, peer: str | None = None) -> float:
    table = pyarrow.parquet.ParquetFile(path).read()
    if family is None:
        return float(len(table))
    from .families import FAMILIES
    from .inputs import Data

    parts: dict[str, list[np.ndarray]] = {}
    for name in table.column_names:
        parts.setdefault(name.rstrip("0123456789"), []).append(table[name].to_numpy())
    arrays = {name: own[0] if len(own) == 1 else np.stack(own, 1) for name, own in parts.items()}
    data = Data(arrays["truth"], arrays["predicted"], arrays.get("weights"), arrays.get("group"))
    (rival,) = (own for own in FAMILIES[family].rivals if own.name == peer)
    return float(rival.prepare(data)())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(main(*sys.argv[1:]))
