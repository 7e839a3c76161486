# Enzyme kinetics
# Fits the Michaelis–Menten law to an enzyme treated with puromycin, with errors on Vmax and Km.
# Measured by M. A. Treloar, 1974; published by Bates and Watts, 1988.
goal: How does the reaction rate depend on the substrate's concentration?
inputs:
  enzyme: enzyme.csv
target: rate
formula: Vmax * substrate / (Km + substrate)
