"""Names that a spreadsheet, a page or a figure would act on if they were not kept as text."""

FORMULA = "=1+1"
BOLD = "<b>x</b>"
SCRIPT = "</script><img src=x onerror=alert(1)>"
