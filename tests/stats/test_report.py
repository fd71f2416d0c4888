import whichmodel as wm


def test_small_numbers_keep_their_digits():
    data = wm.load("cement").eval("x1 = x1 * 1e9")
    shown = repr(wm.selective_inference(wm.step("y ~ x1 + x2", data)))
    assert "1.468e-09" in shown  # R's coefficient of x1 is 1.468
    assert "<0.0001" in shown
