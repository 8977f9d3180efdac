"""Check that pandas reads the same tables from a sweep's CSV and Parquet files."""

import sys
from pathlib import Path

import pandas as pd


def main(folder: Path) -> None:
    for name in ("traces", "results"):
        csv = pd.read_csv(folder / f"{name}.csv", float_precision="round_trip")
        parquet = pd.read_parquet(folder / f"{name}.parquet")
        assert list(csv.columns) == list(parquet.columns) and len(csv) > 0
        if name == "results":
            assert (csv["game"] == "'=1+1.nfg").any()
            csv["game"] = csv["game"].str.removeprefix("'")
            assert csv.pop("error").isna().all() and parquet.pop("error").isna().all()
        pd.testing.assert_frame_equal(csv, parquet, check_dtype=False, check_exact=True)
        print(f"pandas read {len(csv)} rows of {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
