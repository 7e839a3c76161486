goal: Find a damping that keeps the overshoot under 5%
plugins: [.]
capabilities: [tutorial.oscillator.simulate]
acceptance:
  - {metric: overshoot, at_most: 0.05}
reasoner: {provider: plugin}
