"""Q-learning with OnlineSVR in place of a network, on a task whose physics change halfway.

A motor must keep a pole upright in gusts of wind. Each action has a regression from the pole's
angle and speed to the reward still to come. Halfway, the motor is rewired to push the other way.
An agent whose samples expire has soon forgotten the old motor, and one that keeps them has not.
"""

import math
import random

from margent import OnlineSVR

STEPS = 6000
REPORT_EVERY = 500
PUSHES = (-1, 1)
DISCOUNT = 0.8
EXPLORATION = 0.1

State = tuple[float, float]


class Pole:
    TICK = 0.05
    FALLEN = 0.5

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.motor = 6.0
        self.state: State = (0.0, 0.0)

    def push(self, direction: int) -> bool:
        """Returns whether the pole fell, in which case it is stood up again."""
        angle, speed = self.state
        speed += self.TICK * (
            9.8 * math.sin(angle) + self.motor * direction + self.dice.gauss(0, 2)
        )
        angle += self.TICK * speed
        fell = abs(angle) > self.FALLEN
        self.state = (self.dice.gauss(0, 0.1), 0.0) if fell else (angle, speed)
        return fell


class Agent:
    def __init__(self, max_age: int | None) -> None:
        self.models = [
            OnlineSVR(window=STEPS, max_age=max_age, C=1, epsilon=0.02, tol=0.01) for _ in PUSHES
        ]

    def values(self, state: State) -> list[float]:
        """A model with no samples has no answer. Hoping for the best makes the agent try it."""
        return [model.predict_one(state) or 0.0 for model in self.models]

    def learn(self, state: State, action: int, target: float, now: int) -> None:
        for model in self.models:
            model.advance(now)
        self.models[action].learn_one(state, target, t=now)


def count_falls(agent: Agent, seed: int = 0) -> list[int]:
    """The falls in each stretch of REPORT_EVERY steps."""
    dice = random.Random(seed)
    pole = Pole(dice)
    falls = [0] * (STEPS // REPORT_EVERY)
    for now in range(STEPS):
        if now == STEPS // 2:
            pole.motor = -pole.motor
        state = pole.state
        values = agent.values(state)
        explores = dice.random() < EXPLORATION
        action = dice.randrange(len(PUSHES)) if explores else values.index(max(values))
        fell = pole.push(PUSHES[action])
        reward = -abs(pole.state[0])
        target = -2.0 if fell else reward + DISCOUNT * max(agent.values(pole.state))
        agent.learn(state, action, target, now)
        falls[now // REPORT_EVERY] += fell
    return falls


def main() -> None:
    nimble, stubborn = count_falls(Agent(max_age=400)), count_falls(Agent(max_age=None))
    print(f"{'Falls by step':>13} {'remembers 400 steps':>20} {'never forgets':>14}")
    for stretch, pair in enumerate(zip(nimble, stubborn, strict=True)):
        if stretch * REPORT_EVERY == STEPS // 2:
            print("The motor is rewired.")
        print(f"{(stretch + 1) * REPORT_EVERY:13} {pair[0]:20} {pair[1]:14}")


if __name__ == "__main__":
    main()
