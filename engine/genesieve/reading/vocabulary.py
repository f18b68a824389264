"""What people call their rows and columns. Headers are matched whole, in the spelling of `cells.plain`."""

import re

_ID = "(?: ?(?:ids?|identifier|name|no|num(?:ber)?|code|barcode|accession))?"

# Headers of what is known about a sample
LABEL = re.compile(r"(?:class ?)?labels?|class(?:es)?|target")
LABEL_LIKE = re.compile(
    r"(?:(?:sample|disease|tumou?r|cancer|cell|tissue|clinical|study|class) ?)?"
    r"(?:group|condition|diagnosis|phenotype|outcome|response|status|state|(?:sub)?type|category|class)"
    r"|class \w+|disease|cancer|treatment|genotype|tissue|y"
)
SUBJECT = re.compile(  # also as ArrayExpress, dbGaP and GEOquery wrap it
    r"(?:bcr |characteristics |submitted )?"
    rf"(?:(?:patient|u?subj(?:ect)?|individual|donor|participant|person|animal|mouse|rat|pair){_ID}"
    r"|(?:case|pt) ?id)(?: ch1)?"
)
SPECIMEN = re.compile(rf"(?:bio ?)?(?:sample|specimen){_ID}")
SAMPLE_ID = re.compile(
    rf"(?:sample|specimen|array|library|run|file|cell|case|patient|subject)s?{_ID}|id|name|barcode|index"
    r"|geo accession|row ?names?|unnamed 0|instance(?: name| id)?"
)
NUISANCE = re.compile(
    rf"(?:batch|plate|site|cent(?:er|re)|lane|replicate|rep|split|fold|sex|gender|date|strandedness){_ID}"
    r"|eweight"
)
COVARIATE = re.compile(
    r"(?:(?:patient|tumou?r|body|overall|clinical|histologic(?:al)?) )?"
    r"(?:age|bmi|weight|height|stage|grade|dose|time ?(?:point)?|days?|weeks?|months?|years?|visit"
    r"|smok(?:er|ing)|survival|follow ?up|event|censor(?:ed)?|death|dead|relapse|recurrence|vital|os|dfs|pfs"
    r"|rfs|race|ethnicity|rin|pmi|purity|size|library size|lib size|score|cohort|responder)"
    r"(?: (?:at|in|to|of) .+| (?:years?|yrs?|y|months?|days?|weeks?|kg|cm|mm|mg|time|status|event|group))*"
    r"|\w+ status"
)

# Headers of what is known about a gene
GENE_ID = re.compile(
    r"(?:(?:ensembl|entrez|ncbi|hugo|hgnc|official) ?)?"
    r"(?:gene|probe(?: ?set)?|transcript|feature|protein|mirna|metabolite|compound|peptide|locus"
    rf"|tracking|target)s?(?: stable)?{_ID}(?: number| version)?|id ref|(?:ensembl|entrez){_ID}|accession"
    r"|hybridization ref|composite element ref|y?orf|lipid(?: species| name)?"
)
SYMBOL = re.compile(
    r"(?:\w+ )?(?:(?:gene|hugo|hgnc|mgi) ?)?symbols?|(?:external )?gene ?(?:short )?names?"
    r"|identifier|hugo|genes?"
)
DESCRIPTION = re.compile(r"(?:\w+ )?(?:gene ?)?(?:description|title|definition|product)|desc|protein names?")
GENE_DETAIL = re.compile(
    r"(?:(?:gene|transcript|effective|eff|exon|exonic) ?)?(?:length|len|width|size|start|end|stop|biotype)"
    r"(?: bp| position)?|(?:gene )?chr|chrom|chromosome(?: name)?|seqnames?|strand|pos|position"
    r"|gc(?: content| percent)?|gene ?type|locus id|gweight|m ?z|mass|rt|retention time"
    r"|row (?:id|m z|retention time)"
)
STATISTIC = re.compile(
    r"base ?mean ?\w*|mean|average|avg|median|sd|std? ?dev|variance|ave ?expr|log ?2? ?cpm|fc|ratio|t test"
    r"|lfc ?se|stat|(?:.+ )?(?:log ?2? ?(?:fc|fold ?change)|fold ?change|[pq] ?val(?:ue)?|p ?adj|fdr)(?: .+)?"
)
TOTAL = re.compile(r"(?:grand )?totals?(?: counts?| reads)?|sum|summe|gesamt")
SUMMARY = re.compile(  # as written, not in plain spelling: the tallies of HTSeq and STAR
    r"__\w+|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous)"
)
MEASURE = (
    r"(?:raw |read |expected |est |normali[sz]ed |norm |(?:unique |total )?spectral )?counts?"
    r"|num ?reads|[fr]pkm|tpm|cpm|scaled estimate"
    r"|(?:avg )?signal|detection(?: p ?val(?:ue)?)?|(?:abs )?call|(?:(?:max)?lfq )?intensity|ibaq"
    r"|(?:(?:tpm|fpkm|fpkm uq) )?unstranded|stranded (?:first|second)|read count|cross mapped"
    r"|reads per million mirna mapped"
)

# What the names themselves look like
SAMPLE_NAME = re.compile(
    r"gsm\d|tcga[-._]|(?:gtex|target)[-.]|[sed]r[rxs]\d"
    r"|(?:sample|patient|subject|ctrl|control|case|tumou?r|normal)(?![a-z])"
    r"|s[-_ ]?\d+$|.*\.(?:bam|cel|sam)\b"
    r"|(?:ctl|wt|ko|kd|mock|(?:un)?treated)[-_. ]?\d+$|.*rep(?:licate)?[-_. ]?\d+$",
    re.IGNORECASE,
)
GENE_NAME = re.compile(
    r"ens[a-z]*[gtp]\d|ilmn_|affx-|[a-z]{3}-(?:mir|let)-|mimat\d|[nx][mr]_\d|cg\d{8}|fbgn\d|at\dg\d|a_\d+_p"
    r"|(?:g|gene|probe|feature|protein)[-_ ]?\d+$|.*_[as]t$|(?:tp53|actb|gapdh|egfr|myc|esr1|brca1|a1bg|a2m)$"
    r"|(?:znf|zfp|slc|rp[ls]|tmem|cyp|col|krt|linc|cxcl|ccl|hla-|loc)\d",
    re.IGNORECASE,
)
SYMBOL_LIKE = re.compile(r"[A-Za-z][A-Za-z0-9-]{1,9}$")
EXCEL_DATE = re.compile(
    r"\d{1,2}[-. ]+(?:mar|mrz|sept?|oct|okt|dec|dez|nov|feb|apr)(?:[- ]\d+)?|(?:mar|sep|oct|dec)-\d\d"
    r"|\d{4}-\d\d-\d\d(?: 00:00:00)?|\d{1,2}/\d{1,2}/\d{2,4}",
    re.IGNORECASE,
)


def _any(*patterns: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile("|".join(pattern.pattern for pattern in patterns))


ABOUT_SAMPLE = _any(LABEL, LABEL_LIKE, SUBJECT, SAMPLE_ID, NUISANCE, COVARIATE)
ABOUT_GENE = _any(GENE_ID, SYMBOL, DESCRIPTION, GENE_DETAIL, STATISTIC)
_HEADER = _any(ABOUT_SAMPLE, ABOUT_GENE, TOTAL)
ID = _any(SAMPLE_ID, SUBJECT, GENE_ID, SYMBOL)
_SERIAL = re.compile(r"\w*\d|\d+ (?:\w )?at")  # most genes' and samples' names, and no header


def is_header(spelled: str) -> bool:
    return not _SERIAL.fullmatch(spelled) and bool(_HEADER.fullmatch(spelled))


def names_labels(spelled: str) -> bool:
    return bool(spelled) and not (ID.fullmatch(spelled) or ABOUT_GENE.fullmatch(spelled))
