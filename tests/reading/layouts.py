"""One study, written in each layout that genesieve reads. Each writer returns the arguments for `read`."""

import csv
import gzip
import io
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xlsxwriter


@dataclass
class Saving:
    """How text is saved, and where."""

    folder: Path
    separator: str = ","
    decimal: str = "."
    line_end: str = "\n"
    encoding: str = "utf-8"
    quoting: int = csv.QUOTE_MINIMAL
    missing: str = ""
    gzipped: bool = False

    def cell(self, value, decimal):
        if isinstance(value, str):
            return value
        return self.missing if math.isnan(value) else f"{value:.2f}".replace(".", decimal)

    def table(self, name, rows, separator=None, above=()):
        """A format that fixes its separator also has decimal points."""
        text = io.StringIO()
        text.writelines(line + self.line_end for line in above)
        writer = csv.writer(
            text, delimiter=separator or self.separator, lineterminator=self.line_end, quoting=self.quoting
        )
        writer.writerows(
            [self.cell(value, "." if separator else self.decimal) for value in row] for row in rows
        )
        content = text.getvalue().encode(self.encoding)
        (self.folder / name).write_bytes(gzip.compress(content) if self.gzipped else content)
        return self.folder / name


def wide(data):
    body = zip(data.samples, data.labels.tolist(), data.values.tolist(), strict=True)
    return [["sample", "label", *data.genes], *([sample, label, *row] for sample, label, row in body)]


def gene_rows(data, *between):
    return [[gene, *between, *row] for gene, row in zip(data.genes, data.values.T.tolist(), strict=True)]


def turned(rows):
    return list(zip(*rows, strict=True))


def sheet(data):
    """In the opposite order to the matrix."""
    return [["sample", "label"], *reversed(turned([data.samples, data.labels.tolist()]))]


def samples_in_rows(data, saving):
    return {"matrix": saving.table("matrix", wide(data))}


def label_last(data, saving):
    return {"matrix": saving.table("matrix", [[row[0], *row[2:], row[1]] for row in wide(data)])}


def label_as_a_row(data, saving):
    return {"matrix": saving.table("matrix", turned(wide(data)))}


def matrix_and_sheet(data, saving):
    matrix = saving.table("matrix", [["", *data.samples], *gene_rows(data)])
    return {"matrix": matrix, "sheet": saving.table("sheet", sheet(data))}


def r_table_and_turned_sheet(data, saving):
    matrix = saving.table("matrix", [data.samples, *gene_rows(data)])
    return {"matrix": matrix, "sheet": saving.table("sheet", turned(sheet(data)))}


def featurecounts(data, saving):
    rows = [["Geneid", "Chr", "Start", "Length", *data.samples], *gene_rows(data, "chr1", "100", "2000")]
    matrix = saving.table("matrix", rows, "\t", above=['# Program:featureCounts v2; Command:"a" "b"'])
    return {"matrix": matrix, "sheet": saving.table("sheet", sheet(data))}


def two_matrices(data, saving):
    rows = [["gene", *data.samples], *gene_rows(data)]
    first = saving.table("first", [row[:3] for row in rows])
    second = saving.table("second", [[row[0], *row[3:]] for row in [rows[0], *reversed(rows[1:])]])
    return {"matrix": [first, second], "sheet": saving.table("sheet", sheet(data))}


def cls(data, saving):
    names = list(dict.fromkeys(data.labels.tolist()))
    codes = " ".join(str(names.index(label)) for label in data.labels)
    return saving.table(
        "cls", [], above=[f"{len(data.labels)} {len(names)} 1", "# " + " ".join(names), codes]
    )


def gct_1_2(data, saving):
    rows = [["Name", "Description", *data.samples], *gene_rows(data, "na")]
    above = ["#1.2", f"{len(data.genes)}\t{len(data.samples)}"]
    return {"matrix": saving.table("matrix", rows, "\t", above), "sheet": cls(data, saving)}


def gct_1_3(data, saving):
    rows = [
        ["id", "rank", *data.samples],
        ["label", "na", *data.labels.tolist()],
        ["qc", "na", *range(len(data.samples))],
    ]
    above = ["#1.3", f"{len(data.genes)}\t{len(data.samples)}\t1\t2"]
    return {"matrix": saving.table("matrix", rows + gene_rows(data, "7"), "\t", above)}


def res(data, saving):
    rows = [
        ["about " + gene, gene, *(cell for value in row for cell in (value, "P"))]
        for gene, *row in gene_rows(data)
    ]
    above = ["Description\tAccession\t" + "\t\t".join(data.samples), "\tscale factor=1", str(len(rows))]
    return {"matrix": saving.table("matrix", rows, "\t", above), "sheet": cls(data, saving)}


def series_matrix(data, saving):
    rows = [
        ["!Series_title", "A study"],
        ["!Sample_geo_accession", *data.samples],
        ["!Sample_characteristics_ch1", *(f"label: {label}" for label in data.labels)],
        ["!series_matrix_table_begin"],
        ["ID_REF", *data.samples],
        *gene_rows(data),
        ["!series_matrix_table_end"],
    ]
    return {"matrix": saving.table("matrix", rows, "\t")}


def arff(data, saving):
    above = ["% a study", "@RELATION study", "@attribute id string", "@attribute label {a,b}"]
    above += [*(f"@attribute '{gene}' real" for gene in data.genes), "@data"]
    return {"matrix": saving.table("matrix", wide(data)[1:], ",", above)}


def write_workbook(path, **worksheets):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for title, rows in worksheets.items():
            worksheet = book.add_worksheet(title)
            for at, row in enumerate(rows):
                worksheet.write_row(at, 0, [None if cell != cell else cell for cell in row])
    return path


def workbook(data, saving):
    return {"matrix": write_workbook(saving.folder / "book", data=wide(data))}


def workbook_with_its_sheet(data, saving):
    rows = [["gene", *data.samples], *gene_rows(data)]
    return {
        "matrix": write_workbook(
            saving.folder / "book", about=[["Read me"]], samples=sheet(data), values=rows
        )
    }


def parquet(data, saving):
    import pandas as pd

    frame = pd.DataFrame(data.values, data.samples, data.genes).assign(label=data.labels)
    frame.to_parquet(saving.folder / "frame")
    return {"matrix": saving.folder / "frame"}


def h5ad(data, saving, sparse=np.asarray):
    import anndata
    import pandas as pd

    obs, var = pd.DataFrame({"label": data.labels}, data.samples), pd.DataFrame(index=data.genes)
    anndata.AnnData(sparse(data.values), obs, var).write_h5ad(saving.folder / "cells.h5ad")
    return {"matrix": saving.folder / "cells.h5ad"}


LAYOUTS = [
    samples_in_rows, label_last, label_as_a_row, matrix_and_sheet, r_table_and_turned_sheet, featurecounts,
    two_matrices, gct_1_2, gct_1_3, res, series_matrix, arff, workbook, workbook_with_its_sheet, parquet,
    h5ad,
]  # fmt: skip
