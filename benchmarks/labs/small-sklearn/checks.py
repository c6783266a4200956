from graders.checks import check


@check("train_forest")
def reads_unseen_digits(t, rng):
    """A lab for learners would generate its held-out rows, since these can be looked up."""
    digits = t.reference.digits
    order = rng.permutation(len(digits.target))
    X, y = digits.data[order], digits.target[order]
    model = t.answer(X[:1400], y[:1400])
    t.require(t.is_a(model, "RandomForestClassifier"), "Return the fitted RandomForestClassifier itself.")
    t.expect(len(model.estimators_), 50, "The number of trees")
    t.reach(t.accuracy(model.predict(X[1400:]), y[1400:]), 0.9, "The accuracy on unseen digits")
