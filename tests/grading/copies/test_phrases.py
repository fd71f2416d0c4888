import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from whichmodel.grading.copies.evidence import MAX_SHOWN, Piece, marked, shortened
from whichmodel.grading.copies.overlap import components
from whichmodel.grading.copies.phrases import Code, Outline, prose, prose_spans, runs

quick = settings(max_examples=100, derandomize=True, deadline=None)
texts = st.text(st.sampled_from(list("ab r1.e#'\"\\\n()=é²\ud800")), max_size=60)


def test_the_shape_outlasts_names_layout_and_comments():
    first = Code("import math\nerr=(np.log(te['Salary'])-m.predict(te))**2 # squared")
    second = Code('d = (\n    np.log(rest["Salary"])\n    - fit.predict(rest,)\n) ** 2')
    assert first.shape.tolist() == second.shape.tolist()
    assert first.exact.tolist() != second.exact.tolist()
    assert Code("d = (np.exp(rest['Salary']) - fit.predict(rest))**2").shape[3] != first.shape[3]


def test_the_outline_outlasts_split_lines_and_printed_checks():
    joined = "a, b = d[:9], d[9:]\nr = ((m.predict(b) - b.y) ** 2).mean()"
    split = "a = d[:9]\nprint(len(a))\nb = d[9:]\ne = m.predict(b) - b.y\nr = (e**2).mean()"
    first, second = Outline(Code(joined)), Outline(Code(split))
    assert first.tokens.tolist() == second.tokens.tolist()
    assert "".join(split[a:b] for a, b in second.spans()) == "[:9][9:].predict-.y**2.mean"


def test_prose_outlasts_case_punctuation_and_numbers():
    assert prose("Men don't score 0.18 more.").tolist() == prose("men dont score 2, more").tolist()
    assert len(set(prose("a b c")) & set(prose("c b a"))) == 0


@quick
@given(texts)
def test_every_phrase_of_any_text_has_its_place(text):
    code = Code(text)
    assert len(code.spans()) == len(code.shape) == len(runs(code.exact, 30))
    assert len(Outline(code).spans()) == len(Outline(code).tokens)
    assert len(code.wording_spans()) == len(code.wording())
    assert len(prose_spans(text)) == len(prose(text))
    assert "".join(piece.text for piece in marked(text, code.spans() + prose_spans(text))) == text


@quick
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=12))
def test_components_agree_with_brute_force(links):
    linked = np.eye(12, dtype=bool)
    for i, j in links:
        linked[i, j] = linked[j, i] = True
    assert components(linked).tolist() == np.linalg.matrix_power(linked, 12).argmax(axis=1).tolist()


def test_long_evidence_is_cut_and_says_so():
    *shown, last = shortened([[Piece("x" * 4000, True)]] * 3)
    assert sum(len(piece.text) for passage in shown for piece in passage) == MAX_SHOWN
    assert last == [Piece("[The rest is in the notebook.]")]
