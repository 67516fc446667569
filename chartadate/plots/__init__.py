"""Plain data to Plotly figures."""
