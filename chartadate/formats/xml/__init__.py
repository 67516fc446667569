"""TEI, CEI, PAGE and ALTO."""
