id: physics.three_body
name: Three-body problem
version: 1.0.0
description: Integrates three gravitating bodies, and samples their orbits into data sets for surrogate models.
category: domain
entrypoint: three_body.plugin:ThreeBody
python: ">=3.10"
capabilities:
  - name: physics.three_body.solve
    description: >-
      Integrates three point masses with an adaptive Taylor method and makes trajectory.csv.
      Stops at a collision, and says whether chaos has made the end unreliable.
    input_schema:
      type: object
      additionalProperties: false
      properties:
        preset: &preset
          description: >-
            A known start: the figure-eight orbit, Lagrange's turning triangle, or Burrau's
            chaotic free fall. The default unless `bodies` is given is figure_eight.
          enum: [figure_eight, lagrange, pythagorean]
        bodies: &bodies
          description: Your own start, in place of a preset. Any consistent units will do.
          type: array
          minItems: 3
          maxItems: 3
          items:
            type: object
            additionalProperties: false
            required: [mass, position]
            properties:
              mass: &positive {type: number, minimum: 1.0e-30, maximum: 1.0e+50}
              position: &vector
                description: Two or three components. A velocity that is left out is zero.
                type: array
                minItems: 2
                maxItems: 3
                items: &signed {type: number, minimum: -1.0e+30, maximum: 1.0e+30}
              velocity: *vector
        duration: &duration
          description: How long to integrate. A preset's default is one period, or 70 for pythagorean.
          type: number
          exclusiveMinimum: 0
          maximum: 1.0e+30
        gravity: &gravity
          description: The gravitational constant, in your units.
          type: number
          minimum: 1.0e-30
          maximum: 1.0e+30
          default: 1
        tolerance: &tolerance
          description: The relative error allowed in each step.
          type: number
          minimum: 1.0e-16
          maximum: 1.0e-6
          default: 1.0e-15
        collision_distance: &collision_distance
          description: >-
            Two bodies this close have collided, which ends the orbit. By default, a millionth
            of the smallest separation at the start.
          type: number
          minimum: 1.0e-30
        perturbation:
          description: Added to the first body's velocity along x. Sweep it to probe stability.
          type: number
          minimum: -1.0e+30
          maximum: 1.0e+30
          default: 0
        samples:
          description: The rows of the trajectory, evenly spaced in time.
          type: integer
          minimum: 2
          maximum: 100000
          default: 201
    metric_outputs:
      [energy_drift, angular_momentum_drift, return_distance, position_error, closest_approach, end_time]
    example: {preset: figure_eight}
    cost_hints: {seconds: 1}
    tags: [three-body, celestial mechanics, orbit, gravity]

  - name: physics.three_body.dataset
    description: >-
      Draws starts at random from given ranges, integrates each, and makes dataset.csv for
      training a surrogate. A row that collides or cannot be trusted has empty results.
    input_schema:
      type: object
      additionalProperties: false
      properties:
        preset: *preset
        bodies: *bodies
        duration: *duration
        gravity: *gravity
        tolerance: *tolerance
        collision_distance: *collision_distance
        vary:
          description: >-
            Ranges [low, high] to draw from uniformly, by name: m1, x1, vx1 and so on for each
            body and axis, and duration. They are the table's features. With no start given,
            the default varies the figure-eight's vx3, vy3 and duration.
          type: object
          minProperties: 1
          additionalProperties: false
          patternProperties:
            "^v?[xyz][123]$": {type: array, minItems: 2, maxItems: 2, items: *signed}
            "^(m[123]|duration)$": {type: array, minItems: 2, maxItems: 2, items: *positive}
        observe:
          description: >-
            The results to tabulate: a final coordinate (x1_end, vy3_end), a final separation
            (r12_end, r13_end, r23_end), closest_approach or return_distance.
          type: array
          minItems: 1
          uniqueItems: true
          items:
            type: string
            pattern: "^((v?[xyz][123]|r12|r13|r23)_end|closest_approach|return_distance)$"
          default: [x1_end]
        rows:
          description: How many starts to draw.
          type: integer
          minimum: 1
          maximum: 100000
          default: 200
        seed:
          description: By default, the study's.
          type: integer
          minimum: 0
    metric_outputs: [usable_rows, collisions, unreliable_rows, max_energy_drift, max_position_error]
    example: {rows: 60}
    cost_hints: {seconds: 5}
    tags: [three-body, celestial mechanics, surrogate, data set]
