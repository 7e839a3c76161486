id: ml.pysr
name: PySR
version: 1.0.0
description: Searches for formulas with PySR's evolutionary symbolic regression. Its first use downloads Julia and compiles for minutes.
category: core
entrypoint: pysr_search.plugin:PySR
python: ">=3.10"
dependencies:
  - pysr==2.7.2
# The first start downloads Julia and precompiles its packages.
startup_timeout_seconds: 3600
capabilities:
  - name: ml.symbolic_regression
    description: >-
      Evolves formulas for the target, weighted by any error bars, and makes formula.json with
      the best one and the front of accuracy against complexity.
    input_schema:
      type: object
      additionalProperties: false
      properties:
        target: {description: "Default: the contract's target.", type: string}
        features:
          description: "Default: the contract's features, or else every other column of numbers."
          type: array
          uniqueItems: true
          items: {type: string}
        uncertainty:
          description: "The column of the target's error bars, or `none`. Default: the contract's."
          type: string
        operators:
          description: What formulas are built from. Fewer make a quicker search.
          type: array
          minItems: 1
          uniqueItems: true
          items:
            enum: ["+", "-", "*", "/", "**", sqrt, exp, log, sin, cos, tan, tanh, atan, abs, square, cube]
          default: ["+", "-", "*", "/", "**", sqrt, exp, log, sin, cos]
        iterations:
          description: Rounds of evolution. The search ends sooner on an exact fit, or when time runs out.
          type: integer
          minimum: 1
          maximum: 100000
          default: 40
        max_size:
          description: The most numbers, names and operations in a searched formula.
          type: integer
          minimum: 7
          maximum: 50
          default: 20
    artifact_inputs: {table: table}
    metric_outputs: [working_r2, working_rmse, complexity]
    example: {iterations: 5}
    cost_hints: {seconds: 30}
    tags: [table, formula, symbolic regression, pysr]
