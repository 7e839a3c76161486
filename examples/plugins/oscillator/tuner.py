"""A reasoner that doubles the damping until the study's criteria are met."""

from scientific_agent import Briefing, Finish, Move, Reasoner, Run, Step


class Tuner(Reasoner):
    def decide(self, briefing: Briefing) -> Move:
        if briefing.criteria_met or briefing.problems:
            return Finish("There is nothing more to try.")
        damping = 0.1 * 2 ** len(briefing.jobs)
        step = Step("tutorial.oscillator.simulate", {"omega": 2, "damping": damping})
        return Run(f"Try a damping of {damping}.", [step])
