"""The pasture preset on Mesa, as its users would write it: NumPy for the cells, and an agent for each animal.

Usage: TICKS. Prints ticks a second.
"""
import sys
import time

import mesa
import numpy as np
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
from scipy.signal import convolve2d

SIDE, DENSITY, REGROWTH, BREEDING, DEADLY_HUNGER = 100, 0.3, 0.02, 0.1, 40
NEIGHBORS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]])


class Animal(CellAgent):
    def __init__(self, model, cell):
        super().__init__(model)
        self.cell, self.hunger = cell, 0

    def free(self):
        return [cell for cell in self.cell.neighborhood if cell.is_empty]

    def step(self):
        self.hunger += 1
        if food := self.food():
            cell = self.random.choice(food)
            self.eat(cell)
            self.cell, self.hunger = cell, 0
            if self.random.random() < BREEDING and (cells := self.free()):
                type(self)(self.model, self.random.choice(cells))
        elif cells := self.free():
            self.cell = self.random.choice(cells)
        if self.hunger >= DEADLY_HUNGER:
            self.remove()


class Sheep(Animal):
    def food(self):
        return [cell for cell in self.cell.neighborhood if self.model.grass[cell.coordinate] and cell.is_empty]

    def eat(self, cell):
        self.model.grass[cell.coordinate] = False


class Wolf(Animal):
    def food(self):
        return [other.cell for other in self.cell.neighborhood.agents if isinstance(other, Sheep)]

    def eat(self, cell):
        cell.agents[0].remove()


class Pasture(mesa.Model):
    def __init__(self):
        super().__init__(seed=1)
        self.grass = self.rng.random((SIDE, SIDE)) < DENSITY
        self.grid = OrthogonalMooreGrid((SIDE, SIDE), torus=False, random=self.random)
        for index, cell in enumerate(self.random.sample(list(self.grid.all_cells), 150 + 40)):
            (Sheep if index < 150 else Wolf)(self, cell)

    def step(self):
        count = convolve2d(self.grass, NEIGHBORS, mode="same")
        self.grass = (count == 3) | (self.grass & (count == 2)) | (self.rng.random((SIDE, SIDE)) < REGROWTH)
        self.agents.shuffle_do("step")


model, ticks = Pasture(), int(sys.argv[1])
start = time.process_time()
for _ in range(ticks):
    model.step()
assert model.agents_by_type[Wolf], "a world that has died out is no fair match"
print(ticks / (time.process_time() - start))
