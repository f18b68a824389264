import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import genesieve
from genesieve import InputError
from genesieve.pathways import GeneSet, enrich, over_representation, read_gmt
from tests.prediction.cohorts import GENES, trained
from tests.serving import QUICK, colleague, finish, in_process, ok, upload
from tests.studies import planted, write_csv

SETS = {"planted": range(12), "=other": range(100, 140), "unmeasured": range(1000, 1010)}
GMT = "".join(
    f"{name}\tabout it\t" + "\t".join(f"G{j}" for j in genes) + "\n" for name, genes in SETS.items()
)


@pytest.fixture
def gmt(tmp_path):
    (tmp_path / "sets.gmt").write_text(GMT)
    return tmp_path / "sets.gmt"


def renamed(result, **study):
    return result.model_copy(update={"study": result.study.model_copy(update=study)})


@given(st.integers(2, 3000), st.floats(0, 1), st.integers(0, 99))
def test_p_and_q_values_agree_with_scipy(total, share, seed):
    rng, genes = np.random.default_rng(seed), [f"G{j}" for j in range(total)]
    drawn = max(1, int(share * min(total, 200)))
    sets = [GeneSet(f"set {i}", "", rng.choice(genes, rng.integers(1, total)).tolist()) for i in range(8)]
    sets.append(GeneSet("enriched", "", genes[: drawn // 2 + 1]))
    found = over_representation(sets, {gene: gene for gene in genes[:drawn]}, set(genes))
    members = {each.name: set(each.members) for each in sets}
    expected = [
        stats.hypergeom.sf(
            len(members[each.name] & set(genes[:drawn])) - 1, total, len(members[each.name]), drawn
        )
        for each in found
    ]
    np.testing.assert_allclose([each.p_value for each in found], expected, rtol=1e-8)
    np.testing.assert_allclose(
        [each.q_value for each in found], stats.false_discovery_control(expected), rtol=1e-8
    )


def test_the_planted_set_comes_first_with_the_selected_genes_alone(gmt):
    found = enrich(trained(), gmt)
    assert [each.name for each in found.pathways] == ["planted", "=other"]
    assert found.pathways[0].genes == [each.gene for each in trained().genes if int(each.gene[1:]) < 12]
    assert (found.selected, found.background, found.tested) == (10, GENES, 2)
    assert "the strongest is planted" in found.summary
    assert [row["pathway"] for row in csv.DictReader(io.StringIO(found.csv().decode()))] == [
        "planted",
        "'=other",
    ]


def test_the_background_is_the_analysed_genes(gmt):
    found = enrich(
        trained().model_copy(update={"dropped": np.setdiff1d(range(100, 130), trained().model.genes)}), gmt
    )
    assert found.pathways[1].size == 40 - (GENES - found.background) < 15


def test_symbols_match_in_any_case_and_probes_of_one_gene_count_once(gmt):
    probes = [f"{j}_at" for j in range(GENES)]
    symbols = [f"g{j // 2} /// G{j + 100}" for j in range(GENES)]
    found = enrich(renamed(trained(), genes=probes, symbols=symbols), gmt)
    assert (found.background, found.selected) == (GENES // 2, len(set(trained().model.genes // 2)))
    assert found.pathways[0].name == "planted"


def test_ids_serve_where_they_match_better_than_symbols(gmt):
    assert enrich(renamed(trained(), symbols=[f"S{j}" for j in range(GENES)]), gmt) == enrich(trained(), gmt)


def test_ids_that_do_not_match_are_shown_from_both_sides(gmt):
    with pytest.raises(InputError, match=r"Only 1 .*599_at.*sets.gmt \(such as G0, G1.*annotation"):
        enrich(renamed(trained(), genes=["G0", *(f"{j}_at" for j in range(1, GENES))]), gmt)


def test_a_run_at_chance_says_so_first(gmt):
    at_chance = trained().held_out.model_copy(update={"better_than_chance": False})
    assert enrich(trained().model_copy(update={"held_out": at_chance}), gmt).summary.startswith(
        "This run predicts no"
    )


@pytest.mark.parametrize(
    "content",
    [
        GMT.replace("\n", "\t\t\r\n").encode("utf-16"),
        GMT.replace("\n", "\r\r").replace("about it", '"about it"').encode("utf-8-sig"),
        gzip.compress(f"# from a colleague\n{GMT}empty\tset\n".encode()),
    ],
    ids=["Excel's Unicode text", "old Mac", "packed"],
)
def test_a_file_as_users_save_it_reads_as_the_clean_one(gmt, content):
    clean = read_gmt(gmt)
    gmt.write_bytes(content)
    assert read_gmt(gmt) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a\n", "Line 1"),
        ("a\tb\n", "no gene sets"),
        ("a\tb\tG1\nc,d,G2\n", "Line 2 .* no tabs"),
    ],
)
def test_what_is_not_a_gmt_is_refused(gmt, content, cause):
    gmt.write_text(content)
    with pytest.raises(InputError, match=cause):
        read_gmt(gmt)


def test_pathways_are_kept_with_their_run_and_join_its_report(tmp_path):
    with in_process(tmp_path / "site") as client:
        run = finish(client, upload(client, write_csv(planted(), tmp_path / "study.csv")), **QUICK)
        route = f"/api/runs/{run}/pathways"
        made = ok(client.post(route, files={"gmt": ("mine.gmt", GMT)}))
        assert (made["name"], made["pathways"][0]["name"]) == ("mine.gmt", "planted")
        assert ok(client.get(f"{route}/{made['id']}")) == made
        assert client.get(f"{route}/{made['id']}/pathways.csv").text.splitlines()[1].startswith("planted,")
        assert "mine.gmt" in client.get(f"/api/runs/{run}/report.html").text

        refused = client.post(route, files={"gmt": ("mouse.gmt", "a\tb\tTrp53\n")})
        assert refused.status_code == 422 and "Trp53" in refused.json()["detail"]
        assert client.get(route, headers=colleague(client)).status_code == 404
        assert [each["id"] for each in ok(client.get(route))] == [made["id"]]
        assert client.delete(f"{route}/{made['id']}").status_code == 204
        assert ok(client.get(route)) == []


def test_oestrogen_response_leads_in_breast_tumours(shared):
    result = genesieve.analyze(
        genesieve.read(shared / "data/brca_er_counts.csv.gz"), folds=2, repeats=1, workers=1
    )
    best = enrich(result, shared / "data/hallmark_v7.0.symbols.gmt").pathways[0]
    assert best.name.startswith("HALLMARK_ESTROGEN_RESPONSE")
