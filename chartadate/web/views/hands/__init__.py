"""The parts of the palaeographers' pages."""
