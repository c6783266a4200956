from graders.checks import check


@check("train_network")
def labels_unseen_rows(t, rng):
    X, y = t.reference.make_data(1800, rng)
    model = t.answer(X[:1400], y[:1400])
    t.require(t.is_a(model, "Model"), "Return the fitted Keras model itself.")
    t.expect(len(model.history.epoch), 5, "The number of epochs")
    t.reach(t.accuracy(model(X[1400:]), y[1400:]), 0.9, "The accuracy on unseen rows")
