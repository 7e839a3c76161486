goal: Simulate a lightly damped oscillator
plugins: [.]
capabilities: [tutorial.oscillator.simulate]
acceptance:
  - {metric: energy_drift, at_most: 1.0e-6}
reasoner:
  provider: plan
  steps:
    - capability: tutorial.oscillator.simulate
      inputs: {omega: 2.0, damping: 0.1}
