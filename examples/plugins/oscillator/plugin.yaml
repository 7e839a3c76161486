id: tutorial.oscillator
name: Damped oscillator
version: 1.0.0
description: Integrates a damped harmonic oscillator.
category: domain
entrypoint: oscillator:Oscillator
reasoner: tuner:Tuner
python: ">=3.10"
capabilities:
  - name: tutorial.oscillator.simulate
    description: Integrates x'' + 2 damping x' + omega² x = 0, from rest at x = 1.
    required_inputs: [omega]
    input_schema:
      type: object
      additionalProperties: false
      properties:
        omega:
          description: The natural frequency, in radians per second.
          type: number
          minimum: 0.01
          maximum: 100
        damping:
          description: The amplitude's rate of decay, per second.
          type: number
          minimum: 0
          maximum: 100
          default: 0
        duration:
          description: In seconds.
          type: number
          minimum: 0.01
          maximum: 100
          default: 10
    metric_outputs: [energy_drift, overshoot]
    example: {omega: 2.0, damping: 0.1}
    cost_hints: {seconds: 1}
    tags: [mechanics, oscillator]
