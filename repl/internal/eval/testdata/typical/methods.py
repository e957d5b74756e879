class Box:
    def __init__(self, w, h):
        self.w, self.h = w, h

    def area(self):
        return self.w * self.h


class Disc:
    def __init__(self, r):
        self.r = r

    def area(self):
        return 3 * self.r * self.r


def total(shapes):
    t = 0.0
    for shape in shapes:
        t += shape.area()
    return t


def work():
    shapes = [shape for i in range(500) for shape in (Box(float(i), 2.0), Disc(float(i)))]
    return int(sum(total(shapes) for _ in range(250)))
