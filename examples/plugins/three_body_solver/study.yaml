goal: Check that the figure-eight orbit closes after one period
plugins: [.]
capabilities: [physics.three_body.solve]
acceptance:
  - {metric: return_distance, at_most: 1.0e-6}
  - {metric: energy_drift, at_most: 1.0e-12}
reasoner:
  provider: plan
  steps:
    - {capability: physics.three_body.solve, inputs: {preset: figure_eight}}
