"""Prints how many evaluations a second DEAP makes on OneMax, with the settings of BenchmarkOneMax."""
import random
import time

from deap import algorithms, base, creator, tools

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Bits", list, fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("evaluate", lambda bits: (sum(bits),))
toolbox.register("select", tools.selTournament, tournsize=3)
toolbox.register("mate", tools.cxOnePoint)
toolbox.register("mutate", tools.mutFlipBit, indpb=0.01)

random.seed(1)
population = [creator.Bits(random.choices((0, 1), k=100)) for _ in range(100)]
start = time.perf_counter()
_, log = algorithms.eaSimple(population, toolbox, 1.0, 1.0, 150, verbose=False)
print(sum(log.select("nevals")) / (time.perf_counter() - start))
