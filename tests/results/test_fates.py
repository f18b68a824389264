from dataclasses import replace

import numpy as np
import pytest

from genesieve import fates
from genesieve.errors import InputError
from genesieve.figures.explanation import beeswarm
from tests.results.names import FORMULA
from tests.studies import planted


def test_every_gene_has_one_fate(two, study):
    found = {fate.gene: fate for fate in fates.fates(two, range(len(study.genes)))}
    stand_ins = {each.gene: gene.gene for gene in two.genes for each in gene.stand_ins}
    assert stand_ins
    assert {gene: f.represented_by for gene, f in found.items() if f.fate == "represented"} == stand_ins
    assert {gene: f.rank for gene, f in found.items() if f.fate == "selected"} == {
        g.gene: g.rank for g in two.genes
    }
    assert {gene for gene, f in found.items() if f.fate == "dropped"} == {"G20", "G21"}
    assert any(f.fate == "filtered" for f in found.values())


@pytest.mark.parametrize("query", ["G33", " g33 ", "sym33", "describes 33"])
def test_search_by_id_symbol_or_description(two, study, query):
    assert [fate.gene for fate in fates.search(two, query, study.descriptions)] == ["G33"]


def test_search_puts_an_exact_match_first_and_takes_no_pattern(many):
    assert fates.search(many, "G5")[0].gene == "G5"
    assert len(fates.search(many, "G")) == fates.MOST_MATCHES
    assert fates.search(many, "G.*") == fates.search(many, " ") == []


def test_a_gene_that_was_not_selected_has_a_card_with_its_expression(two, study):
    gene = next(fate.gene for fate in fates.fates(two, range(22, 60)) if fate.fate == "filtered")
    card, column = fates.gene_card(two, study, gene), study.genes.index(gene)
    drawn = {
        s: y
        for t in card.figures[0]["data"]
        for s, y in zip(t.get("customdata", []), t.get("y", []), strict=True)
    }
    np.testing.assert_allclose(
        [drawn[sample] for sample in study.samples], study.values[:, column], atol=1e-3
    )
    assert card.description == study.descriptions[column] and card.ncbi.endswith(f"term=SYM{column}")


def test_a_filtered_gene_is_told_the_selected_gene_most_like_it(two, study):
    column = next(j for j in range(22, 60) if fates.fates(two, [j])[0].fate == "filtered")
    r = np.corrcoef(study.values[:, column], two.explanation.z.T)[0, 1:]
    nearest = np.abs(r).argmax()
    sentence = fates.gene_card(two, study, study.genes[column]).sentence.replace("−", "-")
    assert sentence.endswith(f"at rank {nearest + 1} (r = {r[nearest]:.2f}).")


@pytest.mark.parametrize(
    ("gene", "term"),
    [("ENSG00000091831.21", "ENSG00000091831"), ("X85116_rna1_s_at", "X85116"), ("AC004556.1", "AC004556.1")],
)
def test_ncbi_is_asked_for_the_accession_within_an_id(two, study, gene, term):
    genes = [*study.genes[:20], gene, *study.genes[21:]]
    renamed = two.model_copy(update={"study": two.study.model_copy(update={"genes": genes, "symbols": None})})
    assert fates.gene_card(renamed, replace(study, genes=genes), gene).ncbi.endswith(f"term={term}")


def test_of_many_classes_a_card_gives_the_effect_in_each(many):
    gene = many.genes[0]
    sentence = fates.gene_card(many, planted(samples=48, genes=60, classes=4), gene.gene).sentence
    for name, effect in zip(many.outcome.names, gene.effects, strict=True):
        assert f"{name} {effect:z.2f}" in sentence.replace("−", "-")


def test_a_card_says_when_the_model_uses_a_gene_against_its_direction(two, study):
    first, *rest = two.genes
    turned = two.model_copy(
        update={"genes": [first.model_copy(update={"correlation": -first.correlation}), *rest]}
    )
    assert fates.REVERSED not in fates.gene_card(two, study, first.gene).sentence
    assert fates.REVERSED in fates.gene_card(turned, study, first.gene).sentence
    assert "against the direction" in beeswarm(turned)["caption"]


def test_cards_of_selected_constant_and_empty_genes(two, study):
    cards = [fates.gene_card(two, study, gene) for gene in (two.genes[0].gene, "G20", "G21", study.genes[6])]
    assert [len(card.figures) for card in cards[:3]] == [2, 1, 0]
    assert {fact.label: fact.value for fact in cards[0].facts}["Frequency"] == f"{two.genes[0].frequency:.0%}"
    assert cards[3].ncbi.endswith("term=%3Cb%3Ex%3C%2Fb%3E0")


def test_a_samples_card_says_how_it_fared_while_held_out(two, quantity):
    assert "correctly in 2 of 2 repeats" in fates.sample_card(two, FORMULA).sentence
    predicted = f"{quantity.predictions[:, 1].mean():.4g}".replace("-", "−")
    assert predicted in fates.sample_card(quantity, "S1").sentence


def test_unknown_names_are_refused(two, study):
    with pytest.raises(InputError, match="no gene"):
        fates.gene_card(two, study, "absent")
    with pytest.raises(InputError, match="no sample"):
        fates.sample_card(two, "absent")


def test_two_lists_side_by_side(many, quantity):
    found = fates.shared_genes(many, quantity)
    here, there = ({gene.gene for gene in result.genes} for result in (many, quantity))
    listed = [
        {row["gene"] for row in table.rows} for table in (found.shared, found.only_here, found.only_there)
    ]
    assert listed == [here & there, here - there, there - here]
    assert f"share {len(here & there)} gene" in found.sentence
