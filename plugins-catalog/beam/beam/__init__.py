"""Transverse optics and tracking of particle accelerator rings, on Xsuite."""
