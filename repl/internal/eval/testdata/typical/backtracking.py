def safe(b, c, r):
    for i in range(c):
        if b[i] == r or b[i] - r == c - i or r - b[i] == c - i:
            return False
    return True


def place(b, c):
    if c == len(b):
        return 1
    t = 0
    for r in range(len(b)):
        if safe(b, c, r):
            b[c] = r
            t += place(b, c + 1)
    return t


def work():
    return place([0] * 10, 0)
