import random


def fitness(g):
    f = 0
    for i in range(len(g)):
        for j in range(i + 1, len(g)):
            d = g[i] - g[j]
            if d != i - j and d != j - i:
                f += 1
    return f


def pick(p, r):
    a, b = p[r.randrange(len(p))], p[r.randrange(len(p))]
    return a if a[1] > b[1] else b


def mutate(g, r):
    c = g[:]
    i, j = r.randrange(len(c)), r.randrange(len(c))
    c[i], c[j] = c[j], c[i]
    return c


def work():
    r, p = random.Random(1), []
    for _ in range(100):
        g = r.sample(range(12), 12)
        p.append((g, fitness(g)))
    for _ in range(150):
        for _ in range(100):
            g = mutate(pick(p, r)[0], r)
            p.append((g, fitness(g)))
        p.sort(key=lambda one: -one[1])
        p = p[:100]
    return p[0][1]
