"""What a command printed, as Python values."""

import io
import json

import pandas as pd


def report(run, arguments, **options):
    return json.loads(run(f"{arguments} --json", **options).stdout)


def table_of(result):
    return pd.read_csv(io.BytesIO(result.stdout))
