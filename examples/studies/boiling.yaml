# Boiling water as a barometer
# Searches for the formula that gives the air pressure from the boiling point of water.
# Measured in the Alps and in Scotland by James D. Forbes, 1857.
goal: How does the pressure depend on the boiling point?
inputs:
  boiling: boiling.csv
