id: ml.tabular
name: Tabular models
version: 1.0.0
description: Trains linear, boosted and Gaussian-process models with scikit-learn, and keeps the one that cross-validation prefers.
category: core
entrypoint: tabular.plugin:Tabular
python: ">=3.11"
dependencies:
  - scikit-learn==1.9.1
capabilities:
  - name: ml.tabular.train
    description: >-
      Trains a predictor of the contract's target, from features that may hold text and gaps. Makes
      model.json and inference.py, for runtime.predictor.freeze with the `requirements` that it gives.
    input_schema:
      type: object
      additionalProperties: false
      properties:
        classify:
          description: Whether the target's values are classes. Text always is.
          type: boolean
          default: false
        models:
          description: The kinds of model to choose among.
          type: array
          minItems: 1
          uniqueItems: true
          items: {enum: [linear, boosted, gaussian_process]}
          default: [linear, boosted, gaussian_process]
    artifact_inputs: {table: table}
    metric_outputs: [cv_r2, cv_balanced_accuracy]
    cost_hints: {seconds: 200}
    tags: [table, predictor, classifier, surrogate, scikit-learn]
