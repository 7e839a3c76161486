# Kepler's third law
# Fits a power law to the orbits of the eight planets, and finds the exponent 3/2.
# Semi-major axes and sidereal periods from NASA JPL Solar System Dynamics.
goal: How does a planet's period depend on its distance from the Sun?
inputs:
  planets: planets.csv
target: period
formula: c * distance**n
acceptance:
  - {metric: r2, at_least: 0.999}
