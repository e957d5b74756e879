def word(i):
    return "w" + str(i * 7919 % 5003)


def count(words):
    m = {}
    for w in words:
        m[w.upper()] = m.get(w.upper(), 0) + 1
    return m


def work():
    text = " ".join(word(i) for i in range(100000))
    return sum(ord(c) * v for k, v in count(text.split()).items() for c in k)
