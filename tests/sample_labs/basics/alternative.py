def spread(x):
    mean = sum(x) / len(x)
    return sum((value - mean) ** 2 for value in x) / len(x)


def outer(a, b):
    return [[left * right for right in b] for left in a]


weights = [0.125, 0.375, 0.5]
