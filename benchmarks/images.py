"""Dating by image alone: the held-out error, the effect of resolution, and the time a page takes.

python -m benchmarks.images CATALOGUE [--recipe paper]
"""

import time
from collections.abc import Callable
from pathlib import Path

import click
import cv2
import numpy as np
from skimage.feature import canny
from threadpoolctl import threadpool_limits

from benchmarks.scans import first_pages, imaged_rows, rescanned
from chartadate.arrays import Grey
from chartadate.dates.spellings import parse_date
from chartadate.dating.evidence import Evidence, Example
from chartadate.dating.predictions import Prediction
from chartadate.dating.training import train
from chartadate.image.encoders import CodebookEncoder, ScriptEncoder
from chartadate.image.features import measure_page, measure_page_as_paper
from chartadate.image.geometry import scaled

TIMED_PAGES = 25

MEASURES = {"default": measure_page, "paper": measure_page_as_paper}


def year_of(prediction: Prediction) -> float:
    return prediction.posterior.median if prediction.posterior else np.nan


def least_time(work: Callable[[Grey], object], grey: Grey) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work(grey)
        times.append(time.process_time() - started)
    return min(times)


def report_errors(catalogue: Path, recipe: str) -> None:
    measure = MEASURES[recipe]
    rows = imaged_rows(catalogue)
    examples = [
        Example(
            key, Evidence(pages=(measure(grey),)), parse_date(row["date"]), row.get("group", "")
        )
        for key, (row, grey) in enumerate(zip(rows, first_pages(catalogue), strict=True))
    ]
    trained = train(examples, recipe)
    years = np.array([one.date.middle if one.date else np.nan for one in examples])
    estimates = np.array([year_of(trained.predictions[one.key]) for one in examples])
    errors = np.abs(estimates - years)
    click.echo(f"{len(examples)} pages; {np.isnan(estimates).sum()} got no year")
    click.echo(f"held-out error: mean {np.nanmean(errors):.1f}, median {np.nanmedian(errors):.1f}")
    click.echo(f"the median year's mean error: {np.nanmean(abs(years - np.nanmedian(years))):.1f}")

    for size in (0.5, 2):
        shifts = []
        for one, grey in zip(examples, first_pages(catalogue), strict=True):
            resized = Evidence(pages=(measure(rescanned(grey, size)),))
            groups = trained.model.groups.of([[one.key]] * 2)
            found = trained.model.predict([one.evidence, resized], groups)
            before, after = year_of(found[0]), year_of(found[1])
            shifts.append(abs(after - before))
        click.echo(
            f"at {size} times the size: median shift {np.nanmedian(shifts):.1f} years, "
            f"90th percentile {np.nanpercentile(shifts, 90):.1f}; "
            f"{np.isnan(shifts).sum()} got no year"
        )


def report_time(catalogue: Path, recipe: str) -> None:
    measure = MEASURES[recipe]
    pages = [
        scaled(grey, (1.5e6 / grey.size) ** 0.5)
        for _, grey in zip(range(TIMED_PAGES), first_pages(catalogue), strict=False)
    ]
    kind = CodebookEncoder if recipe == "paper" else ScriptEncoder
    encoder = kind.fit([[measure(grey)] for grey in pages])
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        ours, theirs = (
            np.mean([least_time(work, grey) for grey in pages])
            for work in (lambda grey: encoder.transform([[measure(grey)]]), canny)
        )
    click.echo(
        f"all features of 1.5 megapixels, one core: {1000 * ours:.0f} ms, "
        f"or {ours / theirs:.2f} calls of skimage.feature.canny ({1000 * theirs:.0f} ms)"
    )


@click.command(help=__doc__)
@click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
@click.option("--recipe", type=click.Choice(list(MEASURES)), default="default")
@click.option("--time-only", is_flag=True)
def main(catalogue: Path, recipe: str, time_only: bool) -> None:
    if not time_only:
        report_errors(catalogue, recipe)
    report_time(catalogue, recipe)


if __name__ == "__main__":
    main()
