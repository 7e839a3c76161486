id: physics.beam
name: Beam dynamics
version: 1.0.0
description: Computes a particle accelerator ring's optics, tracks particles through it and matches its tunes, with Xsuite.
category: domain
entrypoint: beam.plugin:Beam
python: ">=3.11,<3.15"
dependencies:
  # Xsuite pins its own parts, and its wheel holds their compiled kernels.
  - xsuite==0.69.2
  - madng-tpsa==0.3.4
  - numpy==2.4.6
  - pandas==3.1.2
  - scipy==1.17.1
capabilities:
  - name: physics.beam.twiss
    description: >-
      Computes a ring's tunes, chromaticities, beta functions and dispersion, and makes
      twiss.csv for one period. Give `fodo` or `elements`; with neither, the last matched lattice.
    input_schema:
      type: object
      additionalProperties: false
      properties:
        fodo: &fodo
          description: >-
            A ring of equal cells, with the quadrupoles qf and qd and, unpowered, the sextupoles
            sf and sd. Lengths are in metres.
          type: object
          additionalProperties: false
          required: [cells, cell_length, focal_length]
          properties:
            cells: {description: How many cells make the ring., type: integer, minimum: 1, maximum: 1000}
            cell_length: {description: From one qf to the next., type: number, minimum: 0.001, maximum: 10000}
            focal_length:
              description: Of qf, and by default of qd. A thick quadrupole has k1 = 1/(focal_length × length).
              type: number
              minimum: 0.001
              maximum: 1000000
            defocusing_focal_length:
              description: Of qd, as a positive number.
              type: number
              minimum: 0.001
              maximum: 1000000
            quadrupole_length: {description: Zero makes thin lenses., type: number, minimum: 0, maximum: 1000, default: 0}
            bend_share:
              description: >-
                The share of each gap that a sector bend fills. Bends close the ring, and focus
                a little horizontally. Zero makes a straight periodic channel.
              type: number
              minimum: 0
              maximum: 1
              default: 0.5
            aperture: {description: The pipe's radius at each quadrupole., type: number, minimum: 1.0e-6, maximum: 1}
        elements: &elements
          description: One period of the ring, in the beam's order. Units are metres and radians.
          type: array
          minItems: 1
          maxItems: 2000
          items:
            type: object
            additionalProperties: false
            required: [type]
            properties:
              type: {enum: [drift, bend, quadrupole, sextupole, octupole, aperture, marker]}
              name:
                description: Equal elements can share a name, and are then varied together.
                type: string
                pattern: "^[A-Za-z][A-Za-z0-9_.]{0,47}$"
              length: {description: A multipole without one is thin., type: number, minimum: 0, maximum: 10000}
              angle: {description: Of a sector bend., type: number, minimum: -6.3, maximum: 6.3}
              k1: {description: "A thick quadrupole's or a bend's gradient, in m⁻². Positive focuses horizontally.", type: number, minimum: -1000000, maximum: 1000000}
              k2: {description: "A thick sextupole's strength, in m⁻³.", type: number}
              k3: {description: "A thick octupole's strength, in m⁻⁴.", type: number}
              k1l: {description: "A thin quadrupole's strength, 1/f, in m⁻¹.", type: number, minimum: -1000000, maximum: 1000000}
              k2l: {description: "A thin sextupole's strength, in m⁻².", type: number}
              k3l: {description: "A thin octupole's strength, in m⁻³.", type: number}
              radius: {description: Of a round aperture., type: number, minimum: 1.0e-6, maximum: 1}
        repeat: &repeat
          description: How many periods of `elements` make the ring.
          type: integer
          minimum: 1
          maximum: 1000
          default: 1
    artifact_inputs: {lattice: "lattice?"}
    metric_outputs: &optics
      - tune_x
      - tune_y
      - chromaticity_x
      - chromaticity_y
      - beta_x_max
      - beta_y_max
      - dispersion_max
      - momentum_compaction
      - circumference
    example:
      fodo: &ring {cells: 16, cell_length: 10, focal_length: 4}
    cost_hints: {seconds: 1}
    tags: [accelerator, beam, lattice, optics, twiss]

  - name: physics.beam.track
    description: >-
      Tracks a matched Gaussian bunch, or given particles, around a ring without RF. Makes
      turns.csv (moments by turn) and particles.csv (each one's start, end and fate).
    input_schema:
      type: object
      additionalProperties: false
      properties:
        fodo: *fodo
        elements: *elements
        repeat: *repeat
        turns: {description: How many turns to track., type: integer, minimum: 1, maximum: 1000000, default: 256}
        bunch:
          description: Drawn with the study's seed. Used unless `particles` is given.
          type: object
          additionalProperties: false
          properties:
            count: {description: How many particles., type: integer, minimum: 1, maximum: 100000, default: 200}
            emittance_x: &emittance
              description: Geometric and rms, in m·rad.
              type: number
              minimum: 0
              maximum: 0.01
              default: 1.0e-6
            emittance_y: *emittance
            momentum_spread: {description: The rms of Δp/p., type: number, minimum: 0, maximum: 0.1, default: 0}
        particles:
          description: Starting coordinates, each zero by default.
          type: array
          minItems: 1
          maxItems: 10000
          items:
            type: object
            additionalProperties: false
            properties:
              x: &offset {description: In metres., type: number, minimum: -1, maximum: 1}
              "y": *offset
              px: &momentum {description: Over the reference momentum., type: number, minimum: -0.5, maximum: 0.5}
              py: *momentum
              delta: *momentum
    artifact_inputs: {lattice: "lattice?"}
    metric_outputs: [survival, emittance_x, emittance_y]
    example:
      fodo: *ring
      turns: 64
      bunch: {count: 100}
    cost_hints: {seconds: 10}
    tags: [accelerator, beam, lattice, tracking]

  - name: physics.beam.match
    description: >-
      Varies magnet strengths until the ring has the wanted tunes or chromaticities. Makes
      lattice.json, which later beam steps take up, and its twiss.csv.
    required_inputs: [targets]
    input_schema:
      type: object
      additionalProperties: false
      properties:
        fodo: *fodo
        elements: *elements
        repeat: *repeat
        targets:
          description: Tunes are met to 1e-7 and chromaticities to 1e-4.
          type: object
          minProperties: 1
          additionalProperties: false
          properties:
            tune_x: &tune {description: "Of the whole ring, with its integer part.", type: number, exclusiveMinimum: 0, maximum: 10000}
            tune_y: *tune
            chromaticity_x: &chromaticity {description: dQ/dδ of the whole ring., type: number, minimum: -10000, maximum: 10000}
            chromaticity_y: *chromaticity
        vary:
          description: Names of magnets. By default every quadrupole for a tune, and every sextupole for a chromaticity.
          type: array
          minItems: 1
          maxItems: 100
          uniqueItems: true
          items: {type: string}
    artifact_inputs: {lattice: "lattice?"}
    metric_outputs: *optics
    example:
      fodo: *ring
      targets: {tune_x: 4.28, tune_y: 3.31}
    cost_hints: {seconds: 10}
    tags: [accelerator, beam, lattice, matching]
