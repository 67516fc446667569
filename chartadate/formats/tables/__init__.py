"""Spreadsheets: CSV, TSV, XLSX and JSON."""
