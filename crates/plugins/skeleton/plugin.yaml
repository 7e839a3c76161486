id: local.skeleton
name: Exponential decay
version: 0.1.0
description: Follows a quantity that decays with a given half-life.
category: domain
entrypoint: decay:Decay # module:Class
dependencies: [] # such as [numpy>=2]; installed from wheels
capabilities:
  - name: local.skeleton.simulate
    description: Gives the share that remains over time.
    required_inputs: [half_life, duration]
    input_schema:
      type: object
      additionalProperties: false
      properties:
        half_life: {type: number, exclusiveMinimum: 0}
        duration: {type: number, minimum: 0}
    metric_outputs: [remaining]
    example: {half_life: 2, duration: 6}
    cost_hints: {seconds: 0.01}
